BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE annotators (
	id INTEGER NOT NULL, 
	study_id INTEGER NOT NULL, 
	pseudonym TEXT NOT NULL, 
	source TEXT NOT NULL, 
	identity TEXT NOT NULL, 
	details JSON NOT NULL, 
	consented_at DATETIME, 
	exclusion TEXT, 
	CONSTRAINT pk_annotators PRIMARY KEY (id), 
	CONSTRAINT uq_annotators_study_id_pseudonym UNIQUE (study_id, pseudonym), 
	CONSTRAINT uq_annotators_study_id_source_identity UNIQUE (study_id, source, identity), 
	CONSTRAINT fk_annotators_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "annotators" VALUES(1,1,'simulated-001','simulated','simulated-001','{}','2025-01-01 00:00:07.000000',NULL);
INSERT INTO "annotators" VALUES(2,1,'simulated-002','simulated','simulated-002','{}','2025-01-01 00:01:03.000000',NULL);
INSERT INTO "annotators" VALUES(3,1,'simulated-003','simulated','simulated-003','{}','2025-01-01 00:01:59.000000',NULL);
INSERT INTO "annotators" VALUES(4,1,'simulated-004','simulated','simulated-004','{}','2025-01-01 00:02:55.000000',NULL);
INSERT INTO "annotators" VALUES(5,1,'simulated-005','simulated','simulated-005','{}','2025-01-01 00:03:51.000000',NULL);
INSERT INTO "annotators" VALUES(6,1,'simulated-006','simulated','simulated-006','{}','2025-01-01 00:04:47.000000',NULL);
INSERT INTO "annotators" VALUES(7,1,'simulated-007','simulated','simulated-007','{}','2025-01-01 00:05:43.000000',NULL);
INSERT INTO "annotators" VALUES(8,1,'simulated-008','simulated','simulated-008','{}','2025-01-01 00:06:39.000000',NULL);
INSERT INTO "annotators" VALUES(9,1,'simulated-009','simulated','simulated-009','{}','2025-01-01 00:07:35.000000',NULL);
INSERT INTO "annotators" VALUES(10,2,'simulated-001','simulated','simulated-001','{}','2025-01-01 00:08:45.000000',NULL);
INSERT INTO "annotators" VALUES(11,2,'simulated-002','simulated','simulated-002','{}','2025-01-01 00:09:41.000000',NULL);
INSERT INTO "annotators" VALUES(12,2,'simulated-003','simulated','simulated-003','{}','2025-01-01 00:10:37.000000',NULL);
INSERT INTO "annotators" VALUES(13,3,'simulated-001','simulated','simulated-001','{}','2025-01-01 00:11:47.000000',NULL);
INSERT INTO "annotators" VALUES(14,3,'simulated-002','simulated','simulated-002','{}','2025-01-01 00:12:43.000000',NULL);
INSERT INTO "annotators" VALUES(15,3,'simulated-003','simulated','simulated-003','{}','2025-01-01 00:13:39.000000',NULL);
INSERT INTO "annotators" VALUES(16,4,'pa2caddcbc5','personal','simulated-personal','{}','2025-01-01 00:18:19.000000',NULL);
INSERT INTO "annotators" VALUES(17,4,'pa1ecea2ea5','open','simulated-excluded','{}','2025-01-01 00:15:52.000000','simulated');
INSERT INTO "annotators" VALUES(18,4,'pbb64f970ce','panel','simulated-PROLIFIC_PID','{"STUDY_ID": "simulated-STUDY_ID", "SESSION_ID": "simulated-SESSION_ID"}','2025-01-01 00:16:48.000000',NULL);
INSERT INTO "annotators" VALUES(19,4,'pd6048b9a13','open','simulated-open','{}','2025-01-01 00:17:30.000000',NULL);
CREATE TABLE assignments (
	id INTEGER NOT NULL, 
	token TEXT NOT NULL, 
	annotator_id INTEGER NOT NULL, 
	item_id INTEGER NOT NULL, 
	sequence_id INTEGER NOT NULL, 
	batch INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	rotation INTEGER NOT NULL, 
	lease_until DATETIME NOT NULL, 
	shown_at DATETIME, 
	answered_at DATETIME, 
	seconds DOUBLE, 
	comment TEXT, 
	passed BOOLEAN, 
	CONSTRAINT pk_assignments PRIMARY KEY (id), 
	CONSTRAINT uq_assignments_annotator_id_sequence_id UNIQUE (annotator_id, sequence_id), 
	CONSTRAINT uq_assignments_annotator_id_batch_position UNIQUE (annotator_id, batch, position), 
	CONSTRAINT uq_assignments_token UNIQUE (token), 
	CONSTRAINT fk_assignments_annotator_id FOREIGN KEY(annotator_id) REFERENCES annotators (id) ON DELETE CASCADE, 
	CONSTRAINT fk_assignments_item_id FOREIGN KEY(item_id) REFERENCES items (id) ON DELETE CASCADE, 
	CONSTRAINT fk_assignments_sequence_id FOREIGN KEY(sequence_id) REFERENCES sequences (id)
);
INSERT INTO "assignments" VALUES(1,'e19fa53056bf2db7c54f38d9',1,11,4,1,0,1,'2025-01-01 00:30:07.000000','2025-01-01 00:00:07.000000','2025-01-01 00:00:14.000000',28.748,NULL,NULL);
INSERT INTO "assignments" VALUES(2,'624e16ab875b60c0e1c4b133',1,9,5,1,1,0,'2025-01-01 00:30:14.000000','2025-01-01 00:00:14.000000','2025-01-01 00:00:21.000000',18.477,NULL,NULL);
INSERT INTO "assignments" VALUES(3,'087ecb0da5c3c14422a3370c',1,13,8,1,2,0,'2025-01-01 00:30:21.000000','2025-01-01 00:00:21.000000','2025-01-01 00:00:28.000000',13.399,NULL,1);
INSERT INTO "assignments" VALUES(4,'1f3340b7733f273d9346219f',1,2,9,1,3,0,'2025-01-01 00:30:28.000000','2025-01-01 00:00:28.000000','2025-01-01 00:00:35.000000',24.843,NULL,NULL);
INSERT INTO "assignments" VALUES(5,'0e705e5030cad425b956d4f9',1,14,6,2,0,1,'2025-01-01 00:30:42.000000','2025-01-01 00:00:42.000000','2025-01-01 00:00:49.000000',26.332,NULL,1);
INSERT INTO "assignments" VALUES(6,'50b1bb9a3457af3c815acd2b',1,4,7,2,1,1,'2025-01-01 00:30:49.000000','2025-01-01 00:00:49.000000','2025-01-01 00:00:56.000000',38.971,NULL,NULL);
INSERT INTO "assignments" VALUES(7,'cbbc2f4a1b9c4b942e57617a',2,10,4,1,0,0,'2025-01-01 00:31:03.000000','2025-01-01 00:01:03.000000','2025-01-01 00:01:10.000000',22.833,NULL,NULL);
INSERT INTO "assignments" VALUES(8,'fd416f3a813bea1d90f8bd05',2,8,5,1,1,1,'2025-01-01 00:31:10.000000','2025-01-01 00:01:10.000000','2025-01-01 00:01:17.000000',14.547,NULL,NULL);
INSERT INTO "assignments" VALUES(9,'3ade81306a9a500f4f0be1ec',2,5,7,1,2,1,'2025-01-01 00:31:17.000000','2025-01-01 00:01:17.000000','2025-01-01 00:01:24.000000',27.311,NULL,NULL);
INSERT INTO "assignments" VALUES(10,'6579c116dbf1aa77c0cc38ba',2,14,6,1,3,0,'2025-01-01 00:31:24.000000','2025-01-01 00:01:24.000000','2025-01-01 00:01:31.000000',37.261,NULL,1);
INSERT INTO "assignments" VALUES(11,'669e0b293d44a66753e591d2',2,1,9,2,0,1,'2025-01-01 00:31:38.000000','2025-01-01 00:01:38.000000','2025-01-01 00:01:45.000000',29.452,NULL,NULL);
INSERT INTO "assignments" VALUES(12,'4b163dd377c3a2e8aa0ada44',2,13,8,2,1,1,'2025-01-01 00:31:45.000000','2025-01-01 00:01:45.000000','2025-01-01 00:01:52.000000',18.913,NULL,1);
INSERT INTO "assignments" VALUES(13,'bffa16fbc4607ef65f7ecd50',3,7,5,1,0,0,'2025-01-01 00:31:59.000000','2025-01-01 00:01:59.000000','2025-01-01 00:02:06.000000',30.176,NULL,NULL);
INSERT INTO "assignments" VALUES(14,'fea2789c2acc2fccca0f68aa',3,14,6,1,1,0,'2025-01-01 00:32:06.000000','2025-01-01 00:02:06.000000','2025-01-01 00:02:13.000000',18.825,NULL,1);
INSERT INTO "assignments" VALUES(15,'0a311848c5a61b53d0a3a876',3,3,9,1,2,1,'2025-01-01 00:32:13.000000','2025-01-01 00:02:13.000000','2025-01-01 00:02:20.000000',20.37,NULL,NULL);
INSERT INTO "assignments" VALUES(16,'094941abb5b1ab9f8ed02c58',3,12,4,1,3,1,'2025-01-01 00:32:20.000000','2025-01-01 00:02:20.000000','2025-01-01 00:02:27.000000',19.562,NULL,NULL);
INSERT INTO "assignments" VALUES(17,'15ffe43cff580e71e8657d7f',3,13,8,2,0,0,'2025-01-01 00:32:34.000000','2025-01-01 00:02:34.000000','2025-01-01 00:02:41.000000',14.45,NULL,1);
INSERT INTO "assignments" VALUES(18,'f887e19d291dd8548e112200',3,6,7,2,1,1,'2025-01-01 00:32:41.000000','2025-01-01 00:02:41.000000','2025-01-01 00:02:48.000000',31.745,NULL,NULL);
INSERT INTO "assignments" VALUES(19,'05f8132fd47bdb32a754c96e',4,13,8,1,0,1,'2025-01-01 00:32:55.000000','2025-01-01 00:02:55.000000','2025-01-01 00:03:02.000000',25.842,NULL,1);
INSERT INTO "assignments" VALUES(20,'d70222bebbf9a9d4b48a288f',4,4,7,1,1,0,'2025-01-01 00:33:02.000000','2025-01-01 00:03:02.000000','2025-01-01 00:03:09.000000',19.527,NULL,NULL);
INSERT INTO "assignments" VALUES(21,'a368c89682db678c449bcc74',4,1,9,1,2,0,'2025-01-01 00:33:09.000000','2025-01-01 00:03:09.000000','2025-01-01 00:03:16.000000',22.424,NULL,NULL);
INSERT INTO "assignments" VALUES(22,'a2c08788c1e48fecab929301',4,10,4,1,3,1,'2025-01-01 00:33:16.000000','2025-01-01 00:03:16.000000','2025-01-01 00:03:23.000000',35.944,NULL,NULL);
INSERT INTO "assignments" VALUES(23,'58fb0315821f8f22abd62078',4,14,6,2,0,1,'2025-01-01 00:33:30.000000','2025-01-01 00:03:30.000000','2025-01-01 00:03:37.000000',22.678,NULL,1);
INSERT INTO "assignments" VALUES(24,'1ec9abc8bd5d18f22d15a27a',4,9,5,2,1,1,'2025-01-01 00:33:37.000000','2025-01-01 00:03:37.000000','2025-01-01 00:03:44.000000',52.112,NULL,NULL);
INSERT INTO "assignments" VALUES(25,'566d2249b7347e186e060c62',5,2,9,1,0,1,'2025-01-01 00:33:51.000000','2025-01-01 00:03:51.000000','2025-01-01 00:03:58.000000',24.687,NULL,NULL);
INSERT INTO "assignments" VALUES(26,'7666e54a17c0d6798f4b797b',5,11,4,1,1,0,'2025-01-01 00:33:58.000000','2025-01-01 00:03:58.000000','2025-01-01 00:04:05.000000',20.624,NULL,NULL);
INSERT INTO "assignments" VALUES(27,'08cab243d6c4226444c0e6a6',5,14,6,1,2,0,'2025-01-01 00:34:05.000000','2025-01-01 00:04:05.000000','2025-01-01 00:04:12.000000',20.211,NULL,1);
INSERT INTO "assignments" VALUES(28,'a545733d475b989b5006fb47',5,7,5,1,3,1,'2025-01-01 00:34:12.000000','2025-01-01 00:04:12.000000','2025-01-01 00:04:19.000000',19.365,NULL,NULL);
INSERT INTO "assignments" VALUES(29,'589ec3a6663923d0f43286c8',5,13,8,2,0,0,'2025-01-01 00:34:26.000000','2025-01-01 00:04:26.000000','2025-01-01 00:04:33.000000',31.646,NULL,1);
INSERT INTO "assignments" VALUES(30,'872a6304f21b975e5680d43e',5,6,7,2,1,0,'2025-01-01 00:34:33.000000','2025-01-01 00:04:33.000000','2025-01-01 00:04:40.000000',41.269,NULL,NULL);
INSERT INTO "assignments" VALUES(31,'057943a2aa03dde648518924',6,3,9,1,0,0,'2025-01-01 00:34:47.000000','2025-01-01 00:04:47.000000','2025-01-01 00:04:54.000000',25.767,NULL,NULL);
INSERT INTO "assignments" VALUES(32,'b813ab95a794625f51fe69fe',6,14,6,1,1,1,'2025-01-01 00:34:54.000000','2025-01-01 00:04:54.000000','2025-01-01 00:05:01.000000',24.523,NULL,1);
INSERT INTO "assignments" VALUES(33,'bdfc369347d27641c81daa6e',6,8,5,1,2,0,'2025-01-01 00:35:01.000000','2025-01-01 00:05:01.000000','2025-01-01 00:05:08.000000',19.477,NULL,NULL);
INSERT INTO "assignments" VALUES(34,'4b735add19030b11f4dcbe66',6,12,4,1,3,0,'2025-01-01 00:35:08.000000','2025-01-01 00:05:08.000000','2025-01-01 00:05:15.000000',29.103,NULL,NULL);
INSERT INTO "assignments" VALUES(35,'178e924f581e037296b6ba58',6,13,8,2,0,1,'2025-01-01 00:35:22.000000','2025-01-01 00:05:22.000000','2025-01-01 00:05:29.000000',13.405,NULL,1);
INSERT INTO "assignments" VALUES(36,'738799c8441a8dae79dfca94',6,5,7,2,1,0,'2025-01-01 00:35:29.000000','2025-01-01 00:05:29.000000','2025-01-01 00:05:36.000000',34.282,NULL,NULL);
INSERT INTO "assignments" VALUES(37,'297df2e13d69744ba8568a6b',7,14,6,1,0,1,'2025-01-01 00:35:43.000000','2025-01-01 00:05:43.000000','2025-01-01 00:05:50.000000',23.647,NULL,1);
INSERT INTO "assignments" VALUES(38,'125f9c995923105371f022ce',7,12,4,1,1,1,'2025-01-01 00:35:50.000000','2025-01-01 00:05:50.000000','2025-01-01 00:05:57.000000',31.922,NULL,NULL);
INSERT INTO "assignments" VALUES(39,'6f66791743b7b7141948414f',7,8,5,1,2,1,'2025-01-01 00:35:57.000000','2025-01-01 00:05:57.000000','2025-01-01 00:06:04.000000',24.208,NULL,NULL);
INSERT INTO "assignments" VALUES(40,'d7f1f5db5c4e8ba6856ce29b',7,5,7,1,3,1,'2025-01-01 00:36:04.000000','2025-01-01 00:06:04.000000','2025-01-01 00:06:11.000000',16.899,NULL,NULL);
INSERT INTO "assignments" VALUES(41,'4fe49f901953a7e949736328',7,13,8,2,0,0,'2025-01-01 00:36:18.000000','2025-01-01 00:06:18.000000','2025-01-01 00:06:25.000000',34.052,NULL,1);
INSERT INTO "assignments" VALUES(42,'7ec2ecb93c42edb5307fcdc4',7,3,9,2,1,0,'2025-01-01 00:36:25.000000','2025-01-01 00:06:25.000000','2025-01-01 00:06:32.000000',43.481,NULL,NULL);
INSERT INTO "assignments" VALUES(43,'d9ad52329df6a806be30cc2c',8,14,6,1,0,0,'2025-01-01 00:36:39.000000','2025-01-01 00:06:39.000000','2025-01-01 00:06:46.000000',44.547,NULL,1);
INSERT INTO "assignments" VALUES(44,'02496d7db7e2c12c63e56600',8,11,4,1,1,0,'2025-01-01 00:36:46.000000','2025-01-01 00:06:46.000000','2025-01-01 00:06:53.000000',33.695,NULL,NULL);
INSERT INTO "assignments" VALUES(45,'1cd4f987759f54f0b8d64d5a',8,9,5,1,2,1,'2025-01-01 00:36:53.000000','2025-01-01 00:06:53.000000','2025-01-01 00:07:00.000000',30.221,NULL,NULL);
INSERT INTO "assignments" VALUES(46,'18d53241693b2ff56b0cc20c',8,2,9,1,3,1,'2025-01-01 00:37:00.000000','2025-01-01 00:07:00.000000','2025-01-01 00:07:07.000000',31.009,NULL,NULL);
INSERT INTO "assignments" VALUES(47,'8c91eb22164cabc6c8d97c09',8,6,7,2,0,1,'2025-01-01 00:37:14.000000','2025-01-01 00:07:14.000000','2025-01-01 00:07:21.000000',31.394,NULL,NULL);
INSERT INTO "assignments" VALUES(48,'487ae081c667d79c998570db',8,13,8,2,1,1,'2025-01-01 00:37:21.000000','2025-01-01 00:07:21.000000','2025-01-01 00:07:28.000000',18.506,NULL,1);
INSERT INTO "assignments" VALUES(49,'debb9337f6ba39526e43afe9',9,10,4,1,0,0,'2025-01-01 00:37:35.000000','2025-01-01 00:07:35.000000','2025-01-01 00:07:42.000000',0.878,NULL,NULL);
INSERT INTO "assignments" VALUES(50,'e3c643847749659604db95ff',9,1,9,1,1,0,'2025-01-01 00:37:42.000000','2025-01-01 00:07:42.000000','2025-01-01 00:07:49.000000',2.414,NULL,NULL);
INSERT INTO "assignments" VALUES(51,'67dcd6521270a8bbd223912a',9,13,8,1,2,0,'2025-01-01 00:37:49.000000','2025-01-01 00:07:49.000000','2025-01-01 00:07:56.000000',2.047,NULL,0);
INSERT INTO "assignments" VALUES(52,'71ad90043f211482b61e3d23',9,4,7,1,3,1,'2025-01-01 00:37:56.000000','2025-01-01 00:07:56.000000','2025-01-01 00:08:03.000000',2.053,NULL,NULL);
INSERT INTO "assignments" VALUES(53,'eba691c6ad51770abb9b4c1b',9,7,5,2,0,1,'2025-01-01 00:38:10.000000','2025-01-01 00:08:10.000000','2025-01-01 00:08:17.000000',2.467,NULL,NULL);
INSERT INTO "assignments" VALUES(54,'92451a255a7dc1046b84a31a',9,14,6,2,1,0,'2025-01-01 00:38:17.000000','2025-01-01 00:08:17.000000','2025-01-01 00:08:24.000000',0.93,NULL,0);
INSERT INTO "assignments" VALUES(55,'ee36a4ce310cf073e664ed8d',10,17,5,1,0,1,'2025-01-01 00:38:45.000000','2025-01-01 00:08:45.000000','2025-01-01 00:08:52.000000',29.103,NULL,NULL);
INSERT INTO "assignments" VALUES(56,'162cf69a8337f74e030d3375',10,15,9,1,1,1,'2025-01-01 00:38:52.000000','2025-01-01 00:08:52.000000','2025-01-01 00:08:59.000000',31.432,NULL,NULL);
INSERT INTO "assignments" VALUES(57,'82fdb8f206c3c8ccfc9bbd53',10,20,6,1,2,1,'2025-01-01 00:38:59.000000','2025-01-01 00:08:59.000000','2025-01-01 00:09:06.000000',25.199,NULL,1);
INSERT INTO "assignments" VALUES(58,'0e8a53f864938b025f94dca6',10,16,7,1,3,1,'2025-01-01 00:39:06.000000','2025-01-01 00:09:06.000000','2025-01-01 00:09:13.000000',24.843,NULL,NULL);
INSERT INTO "assignments" VALUES(59,'ba03fb39328209a1cf03599f',10,18,4,2,0,1,'2025-01-01 00:39:20.000000','2025-01-01 00:09:20.000000','2025-01-01 00:09:27.000000',29.037,NULL,NULL);
INSERT INTO "assignments" VALUES(60,'244c278bf354c32fa50588f0',10,19,8,2,1,1,'2025-01-01 00:39:27.000000','2025-01-01 00:09:27.000000','2025-01-01 00:09:34.000000',24.552,NULL,1);
INSERT INTO "assignments" VALUES(61,'0fd6498cf200a377a0c07cb0',11,18,4,1,0,0,'2025-01-01 00:39:41.000000','2025-01-01 00:09:41.000000','2025-01-01 00:09:48.000000',22.833,NULL,NULL);
INSERT INTO "assignments" VALUES(62,'5d58e349e885b9ec539cb10a',11,19,8,1,1,0,'2025-01-01 00:39:48.000000','2025-01-01 00:09:48.000000','2025-01-01 00:09:55.000000',24.054,NULL,1);
INSERT INTO "assignments" VALUES(63,'462ed38f8a501ee5b44c6db8',11,15,9,1,2,0,'2025-01-01 00:39:55.000000','2025-01-01 00:09:55.000000','2025-01-01 00:10:02.000000',19.008,NULL,NULL);
INSERT INTO "assignments" VALUES(64,'086e090eda1f529b8ec59b79',11,16,7,1,3,0,'2025-01-01 00:40:02.000000','2025-01-01 00:10:02.000000','2025-01-01 00:10:09.000000',13.835,NULL,NULL);
INSERT INTO "assignments" VALUES(65,'e454ca3b8e00ed4cd4a6d85f',11,20,6,2,0,0,'2025-01-01 00:40:16.000000','2025-01-01 00:10:16.000000','2025-01-01 00:10:23.000000',37.943,NULL,1);
INSERT INTO "assignments" VALUES(66,'9a8255bd8d9c8ee33948340f',11,17,5,2,1,0,'2025-01-01 00:40:23.000000','2025-01-01 00:10:23.000000','2025-01-01 00:10:30.000000',23.323,NULL,NULL);
INSERT INTO "assignments" VALUES(67,'5cb5428b9b18986729bd7e2e',12,18,4,1,0,0,'2025-01-01 00:40:37.000000','2025-01-01 00:10:37.000000','2025-01-01 00:10:44.000000',22.964,NULL,NULL);
INSERT INTO "assignments" VALUES(68,'b863f858610bae1bd1e2f21a',12,19,8,1,1,0,'2025-01-01 00:40:44.000000','2025-01-01 00:10:44.000000','2025-01-01 00:10:51.000000',32.163,NULL,1);
INSERT INTO "assignments" VALUES(69,'bedce37f927d41bc4ef7aa5e',12,16,7,1,2,1,'2025-01-01 00:40:51.000000','2025-01-01 00:10:51.000000','2025-01-01 00:10:58.000000',35.3,NULL,NULL);
INSERT INTO "assignments" VALUES(70,'e04cef1cc010e46ccd927f57',12,15,9,1,3,0,'2025-01-01 00:40:58.000000','2025-01-01 00:10:58.000000','2025-01-01 00:11:05.000000',33.878,NULL,NULL);
INSERT INTO "assignments" VALUES(71,'66f2a737dddc69b6af7e9f71',12,17,5,2,0,1,'2025-01-01 00:41:12.000000','2025-01-01 00:11:12.000000','2025-01-01 00:11:19.000000',19.446,NULL,NULL);
INSERT INTO "assignments" VALUES(72,'b57537b816201660349bd4a5',12,20,6,2,1,0,'2025-01-01 00:41:19.000000','2025-01-01 00:11:19.000000','2025-01-01 00:11:26.000000',43.765,NULL,1);
INSERT INTO "assignments" VALUES(73,'bda275fe85d53e0071ec7823',13,23,5,1,0,1,'2025-01-01 00:41:47.000000','2025-01-01 00:11:47.000000','2025-01-01 00:11:54.000000',29.103,NULL,NULL);
INSERT INTO "assignments" VALUES(74,'f01614de3158a6d32ee16d5a',13,21,9,1,1,1,'2025-01-01 00:41:54.000000','2025-01-01 00:11:54.000000','2025-01-01 00:12:01.000000',31.432,NULL,NULL);
INSERT INTO "assignments" VALUES(75,'848c87e6981b68f056371511',13,26,6,1,2,1,'2025-01-01 00:42:01.000000','2025-01-01 00:12:01.000000','2025-01-01 00:12:08.000000',25.199,NULL,1);
INSERT INTO "assignments" VALUES(76,'e38ff234b092034ffc6dac9c',13,22,7,1,3,1,'2025-01-01 00:42:08.000000','2025-01-01 00:12:08.000000','2025-01-01 00:12:15.000000',24.843,NULL,NULL);
INSERT INTO "assignments" VALUES(77,'732c8b17ff78fbbbe0b60c78',13,24,4,2,0,1,'2025-01-01 00:42:22.000000','2025-01-01 00:12:22.000000','2025-01-01 00:12:29.000000',29.037,NULL,NULL);
INSERT INTO "assignments" VALUES(78,'6ef2215190f58e239610b9a8',13,25,8,2,1,1,'2025-01-01 00:42:29.000000','2025-01-01 00:12:29.000000','2025-01-01 00:12:36.000000',24.552,NULL,1);
INSERT INTO "assignments" VALUES(79,'3fbe1dcab13726b791c51488',14,24,4,1,0,0,'2025-01-01 00:42:43.000000','2025-01-01 00:12:43.000000','2025-01-01 00:12:50.000000',22.833,NULL,NULL);
INSERT INTO "assignments" VALUES(80,'8130f88f806a9e2c59de9912',14,25,8,1,1,0,'2025-01-01 00:42:50.000000','2025-01-01 00:12:50.000000','2025-01-01 00:12:57.000000',24.054,NULL,1);
INSERT INTO "assignments" VALUES(81,'9312743b268974faa34ac389',14,21,9,1,2,0,'2025-01-01 00:42:57.000000','2025-01-01 00:12:57.000000','2025-01-01 00:13:04.000000',19.008,NULL,NULL);
INSERT INTO "assignments" VALUES(82,'ea96c03d47d63fd2ee95ccc7',14,22,7,1,3,0,'2025-01-01 00:43:04.000000','2025-01-01 00:13:04.000000','2025-01-01 00:13:11.000000',13.835,NULL,NULL);
INSERT INTO "assignments" VALUES(83,'d8fa4b6e75e8b033ff4b8471',14,26,6,2,0,0,'2025-01-01 00:43:18.000000','2025-01-01 00:13:18.000000','2025-01-01 00:13:25.000000',37.943,NULL,1);
INSERT INTO "assignments" VALUES(84,'a743694345cbff2f37f9fe49',14,23,5,2,1,0,'2025-01-01 00:43:25.000000','2025-01-01 00:13:25.000000','2025-01-01 00:13:32.000000',23.323,NULL,NULL);
INSERT INTO "assignments" VALUES(85,'630b268f96fdbb188292c569',15,24,4,1,0,0,'2025-01-01 00:43:39.000000','2025-01-01 00:13:39.000000','2025-01-01 00:13:46.000000',22.964,NULL,NULL);
INSERT INTO "assignments" VALUES(86,'78e68cd60f7a14cba9893a4b',15,25,8,1,1,0,'2025-01-01 00:43:46.000000','2025-01-01 00:13:46.000000','2025-01-01 00:13:53.000000',32.163,NULL,1);
INSERT INTO "assignments" VALUES(87,'537fd0ed5847fa5d78485851',15,22,7,1,2,1,'2025-01-01 00:43:53.000000','2025-01-01 00:13:53.000000','2025-01-01 00:14:00.000000',35.3,NULL,NULL);
INSERT INTO "assignments" VALUES(88,'d854f18329301c2c66f6bdc5',15,21,9,1,3,0,'2025-01-01 00:44:00.000000','2025-01-01 00:14:00.000000','2025-01-01 00:14:07.000000',33.878,NULL,NULL);
INSERT INTO "assignments" VALUES(89,'62f4bfb77222f22ee54e47f4',15,23,5,2,0,1,'2025-01-01 00:44:14.000000','2025-01-01 00:14:14.000000','2025-01-01 00:14:21.000000',19.446,NULL,NULL);
INSERT INTO "assignments" VALUES(90,'0f9b01b0ad310cc4efc1e508',15,26,6,2,1,0,'2025-01-01 00:44:21.000000','2025-01-01 00:14:21.000000','2025-01-01 00:14:28.000000',43.765,NULL,1);
INSERT INTO "assignments" VALUES(91,'b20262326690d4203f070512',17,27,9,1,0,0,'2025-01-01 00:45:52.000000','2025-01-01 00:15:52.000000','2025-01-01 00:15:59.000000',7.0,NULL,NULL);
INSERT INTO "assignments" VALUES(92,'beec348ce081185861488999',17,31,8,1,1,1,'2025-01-01 00:45:59.000000','2025-01-01 00:15:59.000000','2025-01-01 00:16:06.000000',7.0,NULL,1);
INSERT INTO "assignments" VALUES(93,'0dcff71907cc1468a9c185d8',17,29,5,1,2,0,'2025-01-01 00:46:06.000000','2025-01-01 00:16:06.000000','2025-01-01 00:16:13.000000',7.0,NULL,NULL);
INSERT INTO "assignments" VALUES(94,'d0810bfe40a02a36d96746ab',17,28,7,1,3,1,'2025-01-01 00:46:13.000000','2025-01-01 00:16:13.000000','2025-01-01 00:16:20.000000',7.0,NULL,NULL);
INSERT INTO "assignments" VALUES(95,'1c81dc05e78567f281b0daac',18,29,5,1,0,0,'2025-01-01 00:46:48.000000','2025-01-01 00:16:48.000000','2025-01-01 00:16:55.000000',7.0,NULL,NULL);
INSERT INTO "assignments" VALUES(96,'d802b20941ab8157b4ab2ec4',18,31,8,1,1,1,'2025-01-01 00:46:55.000000','2025-01-01 00:16:55.000000','2025-01-01 00:17:02.000000',7.0,NULL,1);
INSERT INTO "assignments" VALUES(97,'969efb2fcf44ef621b434be3',18,27,9,1,2,1,'2025-01-01 00:47:02.000000','2025-01-01 00:17:02.000000','2025-01-01 00:17:09.000000',7.0,NULL,NULL);
INSERT INTO "assignments" VALUES(98,'590c1c6ac4c14738ff632b7d',18,28,7,1,3,0,'2025-01-01 00:47:09.000000','2025-01-01 00:17:09.000000','2025-01-01 00:17:16.000000',7.0,NULL,NULL);
INSERT INTO "assignments" VALUES(99,'dbce930afe649eb28f0172e5',19,32,6,1,0,0,'2025-01-01 00:47:30.000000','2025-01-01 00:17:30.000000','2025-01-01 00:17:37.000000',7.0,NULL,1);
INSERT INTO "assignments" VALUES(100,'a65eeaf652ec1eb079386431',19,29,5,1,1,1,'2025-01-01 00:47:37.000000','2025-01-01 00:17:37.000000','2025-01-01 00:17:44.000000',7.0,NULL,NULL);
INSERT INTO "assignments" VALUES(101,'2f6d1d9eb067c1cf5bea6219',19,28,7,1,2,1,'2025-01-01 00:47:44.000000','2025-01-01 00:17:44.000000','2025-01-01 00:17:51.000000',7.0,NULL,NULL);
INSERT INTO "assignments" VALUES(102,'acd6b4ea86f478cb6d896c50',19,30,4,1,3,0,'2025-01-01 00:47:51.000000','2025-01-01 00:17:51.000000','2025-01-01 00:17:58.000000',7.0,NULL,NULL);
INSERT INTO "assignments" VALUES(103,'dfa89cda6ade1d9aad1c8aa1',16,29,5,1,0,0,'2025-01-01 00:48:19.000000','2025-01-01 00:18:19.000000','2025-01-01 00:18:26.000000',7.0,'Simulated: it''s 100% "naïve";
=1+1',NULL);
INSERT INTO "assignments" VALUES(104,'0bbefad206e9f3049a8c84a8',16,30,4,1,1,1,'2025-01-01 00:48:26.000000','2025-01-01 00:18:26.000000','2025-01-01 00:18:33.000000',7.0,NULL,NULL);
INSERT INTO "assignments" VALUES(105,'582fb2f31ca18be37a77bf97',16,27,9,1,2,0,'2025-01-01 00:48:33.000000','2025-01-01 00:18:33.000000',NULL,NULL,NULL,NULL);
INSERT INTO "assignments" VALUES(106,'15308f3ce44da407f09e1b01',16,31,8,1,3,0,'2025-01-01 00:48:33.000000',NULL,NULL,NULL,NULL,NULL);
CREATE TABLE audits (
	dataset_id INTEGER NOT NULL, 
	record JSON NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_audits PRIMARY KEY (dataset_id), 
	CONSTRAINT fk_audits_dataset_id FOREIGN KEY(dataset_id) REFERENCES datasets (id) ON DELETE CASCADE
);
INSERT INTO "audits" VALUES(1,'{"format": 1, "signature": "vist|tok:vist|meteor:hter|refs:2|held-out:first|v:1", "count": 6, "metrics": ["bleu4", "rouge_l", "cider"], "rows": [{"name": "human", "label": "Template stories", "count": 6, "scores": {"bleu4": 51.14724865691901, "rouge_l": 58.06987124179853, "cider": 273.0167251989273}, "intervals": {"bleu4": [32.38704548967124, 67.00770324477418], "rouge_l": [47.98872979619717, 68.06620325653451], "cider": [180.30806128179472, 364.86409408970604]}}, {"name": "shuffled", "label": "Sentences shuffled", "count": 6, "scores": {"bleu4": 49.280000527759626, "rouge_l": 47.18659883309434, "cider": 265.2915662580081}, "intervals": {"bleu4": [30.23158558792023, 64.40893412199999], "rouge_l": [39.834676304348356, 54.058656262193175], "cider": [174.86226424555738, 354.00211803696567]}}, {"name": "repeated", "label": "One sentence repeated", "count": 6, "scores": {"bleu4": 15.557400980964811, "rouge_l": 38.513070843640726, "cider": 42.27268592406638}, "intervals": {"bleu4": [0.0008604182438222892, 25.336982237631783], "rouge_l": [32.04604183907215, 45.44355900777572], "cider": [25.459887638950047, 61.750930628771854]}}, {"name": "other_album", "label": "Another album''s story", "count": 6, "scores": {"bleu4": 12.352215095438778, "rouge_l": 36.351094929884795, "cider": 14.354970813010516}, "intervals": {"bleu4": [1.1156934201264714e-07, 21.404071897771814], "rouge_l": [29.526960649849894, 44.51523605732654], "cider": [2.7819617296543555, 28.842972837296283]}}, {"name": "nonsense", "label": "One nonsense story", "count": 6, "scores": {"bleu4": 18.03776032504901, "rouge_l": 42.822879911470686, "cider": 72.4708754488439}, "intervals": {"bleu4": [11.205244537903132, 29.599842418216777], "rouge_l": [36.19753757357687, 49.61251504592536], "cider": [16.53598486745165, 128.40576603023612]}}], "nonsense": {"bleu4": "our trip to the blue bus to the waves . the beach . the ice cream was delicious brought us all to little wind pushed a little boat across . we looked", "rouge_l": "we trip a to the blue the began with wind pushed a little . there we chocolate in the cabin waves . we looked the ice cream was a . we", "cider": "the beach . the cabin hot chocolate in the our trip to the lake . the ice cream all a blue car ride . there was hot began with a"}, "fooled": {"bleu4": [], "rouge_l": [], "cider": []}, "seed": 0, "notes": [], "split": "test", "template": true}','2026-12-26 11:09:08.880722');
CREATE TABLE candidates (
	item_id INTEGER NOT NULL, 
	place INTEGER NOT NULL, 
	story_id INTEGER, 
	damaged JSON, 
	CONSTRAINT pk_candidates PRIMARY KEY (item_id, place), 
	CONSTRAINT fk_candidates_item_id FOREIGN KEY(item_id) REFERENCES items (id) ON DELETE CASCADE, 
	CONSTRAINT fk_candidates_story_id FOREIGN KEY(story_id) REFERENCES stories (id)
);
INSERT INTO "candidates" VALUES(1,0,33,NULL);
INSERT INTO "candidates" VALUES(1,1,39,NULL);
INSERT INTO "candidates" VALUES(2,0,33,NULL);
INSERT INTO "candidates" VALUES(2,1,45,NULL);
INSERT INTO "candidates" VALUES(3,0,39,NULL);
INSERT INTO "candidates" VALUES(3,1,45,NULL);
INSERT INTO "candidates" VALUES(4,0,37,NULL);
INSERT INTO "candidates" VALUES(4,1,31,NULL);
INSERT INTO "candidates" VALUES(5,0,43,NULL);
INSERT INTO "candidates" VALUES(5,1,31,NULL);
INSERT INTO "candidates" VALUES(6,0,43,NULL);
INSERT INTO "candidates" VALUES(6,1,37,NULL);
INSERT INTO "candidates" VALUES(7,0,35,NULL);
INSERT INTO "candidates" VALUES(7,1,29,NULL);
INSERT INTO "candidates" VALUES(8,0,41,NULL);
INSERT INTO "candidates" VALUES(8,1,29,NULL);
INSERT INTO "candidates" VALUES(9,0,41,NULL);
INSERT INTO "candidates" VALUES(9,1,35,NULL);
INSERT INTO "candidates" VALUES(10,0,28,NULL);
INSERT INTO "candidates" VALUES(10,1,34,NULL);
INSERT INTO "candidates" VALUES(11,0,28,NULL);
INSERT INTO "candidates" VALUES(11,1,40,NULL);
INSERT INTO "candidates" VALUES(12,0,34,NULL);
INSERT INTO "candidates" VALUES(12,1,40,NULL);
INSERT INTO "candidates" VALUES(13,0,23,NULL);
INSERT INTO "candidates" VALUES(13,1,NULL,'["cabin with with with was roof Our the yellow.", "Our a a a flew to.", "snowy car the car a a a trip."]');
INSERT INTO "candidates" VALUES(14,0,18,NULL);
INSERT INTO "candidates" VALUES(14,1,NULL,'["had we purple purple purple Last snowy was.", "In roof A A A As.", "trip a Our with balloon balloon balloon to Our Our hills."]');
INSERT INTO "candidates" VALUES(15,0,25,NULL);
INSERT INTO "candidates" VALUES(15,1,33,NULL);
INSERT INTO "candidates" VALUES(16,0,31,NULL);
INSERT INTO "candidates" VALUES(16,1,19,NULL);
INSERT INTO "candidates" VALUES(17,0,29,NULL);
INSERT INTO "candidates" VALUES(17,1,15,NULL);
INSERT INTO "candidates" VALUES(18,0,12,NULL);
INSERT INTO "candidates" VALUES(18,1,28,NULL);
INSERT INTO "candidates" VALUES(19,0,23,NULL);
INSERT INTO "candidates" VALUES(19,1,NULL,'["a by A our our our the snowy in.", "the hot hot hot We with.", "we A cabin in all all all cabin."]');
INSERT INTO "candidates" VALUES(20,0,18,NULL);
INSERT INTO "candidates" VALUES(20,1,NULL,'["had we purple purple purple Last snowy was.", "In roof A A A As.", "trip a Our with balloon balloon balloon to Our Our hills."]');
INSERT INTO "candidates" VALUES(21,0,33,NULL);
INSERT INTO "candidates" VALUES(21,1,39,NULL);
INSERT INTO "candidates" VALUES(22,0,37,NULL);
INSERT INTO "candidates" VALUES(22,1,31,NULL);
INSERT INTO "candidates" VALUES(23,0,35,NULL);
INSERT INTO "candidates" VALUES(23,1,29,NULL);
INSERT INTO "candidates" VALUES(24,0,28,NULL);
INSERT INTO "candidates" VALUES(24,1,34,NULL);
INSERT INTO "candidates" VALUES(25,0,23,NULL);
INSERT INTO "candidates" VALUES(25,1,NULL,'["a by A our our our the snowy in.", "the hot hot hot We with.", "we A cabin in all all all cabin."]');
INSERT INTO "candidates" VALUES(26,0,18,NULL);
INSERT INTO "candidates" VALUES(26,1,NULL,'["had we purple purple purple Last snowy was.", "In roof A A A As.", "trip a Our with balloon balloon balloon to Our Our hills."]');
INSERT INTO "candidates" VALUES(27,0,33,NULL);
INSERT INTO "candidates" VALUES(27,1,39,NULL);
INSERT INTO "candidates" VALUES(28,0,37,NULL);
INSERT INTO "candidates" VALUES(28,1,31,NULL);
INSERT INTO "candidates" VALUES(29,0,35,NULL);
INSERT INTO "candidates" VALUES(29,1,29,NULL);
INSERT INTO "candidates" VALUES(30,0,28,NULL);
INSERT INTO "candidates" VALUES(30,1,34,NULL);
INSERT INTO "candidates" VALUES(31,0,23,NULL);
INSERT INTO "candidates" VALUES(31,1,NULL,'["a by A our our our the snowy in.", "the hot hot hot We with.", "we A cabin in all all all cabin."]');
INSERT INTO "candidates" VALUES(32,0,18,NULL);
INSERT INTO "candidates" VALUES(32,1,NULL,'["had we purple purple purple Last snowy was.", "In roof A A A As.", "trip a Our with balloon balloon balloon to Our Our hills."]');
CREATE TABLE datasets (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	fingerprint TEXT NOT NULL, 
	template BOOLEAN NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_datasets PRIMARY KEY (id), 
	CONSTRAINT uq_datasets_name UNIQUE (name)
);
INSERT INTO "datasets" VALUES(1,'drawn','3a35268a51b12ff7d59bc75ea8c66896',1,'2026-12-26 11:08:56.229776');
CREATE TABLE imported_ratings (
	study_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	item TEXT NOT NULL, 
	annotator TEXT NOT NULL, 
	aspect TEXT NOT NULL, 
	excluded BOOLEAN NOT NULL, 
	surplus BOOLEAN NOT NULL, 
	system TEXT NOT NULL, 
	rating DOUBLE NOT NULL, 
	CONSTRAINT pk_imported_ratings PRIMARY KEY (study_id, position), 
	CONSTRAINT fk_imported_ratings_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "imported_ratings" VALUES(6,0,'test-01','annotator-1','simulated',0,0,'echo',5.0);
INSERT INTO "imported_ratings" VALUES(6,1,'test-01','annotator-2','simulated',0,0,'echo',2.0);
INSERT INTO "imported_ratings" VALUES(6,2,'test-01','annotator-1','simulated',0,0,'terse',3.0);
INSERT INTO "imported_ratings" VALUES(6,3,'test-01','annotator-2','simulated',0,0,'terse',2.0);
INSERT INTO "imported_ratings" VALUES(6,4,'test-02','annotator-1','simulated',0,0,'echo',1.0);
INSERT INTO "imported_ratings" VALUES(6,5,'test-02','annotator-2','simulated',0,0,'echo',5.0);
INSERT INTO "imported_ratings" VALUES(6,6,'test-02','annotator-1','simulated',0,0,'terse',3.0);
INSERT INTO "imported_ratings" VALUES(6,7,'test-02','annotator-2','simulated',0,0,'terse',5.0);
INSERT INTO "imported_ratings" VALUES(6,8,'test-03','annotator-1','simulated',0,0,'echo',5.0);
INSERT INTO "imported_ratings" VALUES(6,9,'test-03','annotator-2','simulated',0,0,'echo',2.0);
INSERT INTO "imported_ratings" VALUES(6,10,'test-03','annotator-1','simulated',0,0,'terse',3.0);
INSERT INTO "imported_ratings" VALUES(6,11,'test-03','annotator-2','simulated',0,0,'terse',1.0);
INSERT INTO "imported_ratings" VALUES(6,12,'test-04','annotator-1','simulated',0,0,'echo',1.0);
INSERT INTO "imported_ratings" VALUES(6,13,'test-04','annotator-2','simulated',0,0,'echo',3.0);
INSERT INTO "imported_ratings" VALUES(6,14,'test-04','annotator-1','simulated',0,0,'terse',4.0);
INSERT INTO "imported_ratings" VALUES(6,15,'test-04','annotator-2','simulated',0,0,'terse',5.0);
INSERT INTO "imported_ratings" VALUES(6,16,'test-05','annotator-1','simulated',0,0,'echo',1.0);
INSERT INTO "imported_ratings" VALUES(6,17,'test-05','annotator-2','simulated',0,0,'echo',3.0);
INSERT INTO "imported_ratings" VALUES(6,18,'test-05','annotator-1','simulated',0,0,'terse',4.0);
INSERT INTO "imported_ratings" VALUES(6,19,'test-05','annotator-2','simulated',0,0,'terse',3.0);
INSERT INTO "imported_ratings" VALUES(6,20,'test-06','annotator-1','simulated',0,0,'echo',5.0);
INSERT INTO "imported_ratings" VALUES(6,21,'test-06','annotator-2','simulated',0,0,'echo',2.0);
INSERT INTO "imported_ratings" VALUES(6,22,'test-06','annotator-1','simulated',0,0,'terse',5.0);
INSERT INTO "imported_ratings" VALUES(6,23,'test-06','annotator-2','simulated',0,0,'terse',4.0);
CREATE TABLE imported_scores (
	study_id INTEGER NOT NULL, 
	item TEXT NOT NULL, 
	system TEXT NOT NULL, 
	metric TEXT NOT NULL, 
	value DOUBLE NOT NULL, 
	CONSTRAINT pk_imported_scores PRIMARY KEY (study_id, item, system, metric), 
	CONSTRAINT fk_imported_scores_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "imported_scores" VALUES(6,'test-01','echo','random',0.443);
INSERT INTO "imported_scores" VALUES(6,'test-01','terse','random',0.521);
INSERT INTO "imported_scores" VALUES(6,'test-02','echo','random',0.062);
INSERT INTO "imported_scores" VALUES(6,'test-02','terse','random',0.918);
INSERT INTO "imported_scores" VALUES(6,'test-03','echo','random',0.916);
INSERT INTO "imported_scores" VALUES(6,'test-03','terse','random',0.093);
INSERT INTO "imported_scores" VALUES(6,'test-04','echo','random',0.84);
INSERT INTO "imported_scores" VALUES(6,'test-04','terse','random',0.71);
INSERT INTO "imported_scores" VALUES(6,'test-05','echo','random',0.785);
INSERT INTO "imported_scores" VALUES(6,'test-05','terse','random',0.625);
INSERT INTO "imported_scores" VALUES(6,'test-06','echo','random',0.612);
INSERT INTO "imported_scores" VALUES(6,'test-06','terse','random',0.828);
CREATE TABLE imported_stories (
	study_id INTEGER NOT NULL, 
	item TEXT NOT NULL, 
	system TEXT NOT NULL, 
	story_id INTEGER NOT NULL, 
	CONSTRAINT pk_imported_stories PRIMARY KEY (study_id, item, system), 
	CONSTRAINT fk_imported_stories_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE, 
	CONSTRAINT fk_imported_stories_story_id FOREIGN KEY(story_id) REFERENCES stories (id)
);
INSERT INTO "imported_stories" VALUES(5,'test-01','echo',28);
INSERT INTO "imported_stories" VALUES(5,'test-02','echo',29);
INSERT INTO "imported_stories" VALUES(5,'test-03','echo',30);
INSERT INTO "imported_stories" VALUES(5,'test-04','echo',31);
INSERT INTO "imported_stories" VALUES(5,'test-05','echo',32);
INSERT INTO "imported_stories" VALUES(5,'test-06','echo',33);
INSERT INTO "imported_stories" VALUES(5,'test-01','terse',34);
INSERT INTO "imported_stories" VALUES(5,'test-02','terse',35);
INSERT INTO "imported_stories" VALUES(5,'test-03','terse',36);
INSERT INTO "imported_stories" VALUES(5,'test-04','terse',37);
INSERT INTO "imported_stories" VALUES(5,'test-05','terse',38);
INSERT INTO "imported_stories" VALUES(5,'test-06','terse',39);
CREATE TABLE imported_votes (
	study_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	item TEXT NOT NULL, 
	annotator TEXT NOT NULL, 
	aspect TEXT NOT NULL, 
	excluded BOOLEAN NOT NULL, 
	surplus BOOLEAN NOT NULL, 
	system_a TEXT NOT NULL, 
	system_b TEXT NOT NULL, 
	choice TEXT NOT NULL, 
	seconds DOUBLE, 
	CONSTRAINT pk_imported_votes PRIMARY KEY (study_id, position), 
	CONSTRAINT fk_imported_votes_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE
);
INSERT INTO "imported_votes" VALUES(5,0,'test-01','annotator-1','simulated',0,0,'echo','terse','a',NULL);
INSERT INTO "imported_votes" VALUES(5,1,'test-01','annotator-2','simulated',0,0,'echo','terse','a',NULL);
INSERT INTO "imported_votes" VALUES(5,2,'test-02','annotator-1','simulated',0,0,'echo','terse','a',NULL);
INSERT INTO "imported_votes" VALUES(5,3,'test-02','annotator-2','simulated',0,0,'echo','terse','a',NULL);
INSERT INTO "imported_votes" VALUES(5,4,'test-03','annotator-1','simulated',0,0,'echo','terse','b',NULL);
INSERT INTO "imported_votes" VALUES(5,5,'test-03','annotator-2','simulated',0,0,'echo','terse','a',NULL);
INSERT INTO "imported_votes" VALUES(5,6,'test-04','annotator-1','simulated',0,0,'echo','terse','a',NULL);
INSERT INTO "imported_votes" VALUES(5,7,'test-04','annotator-2','simulated',0,0,'echo','terse','a',NULL);
INSERT INTO "imported_votes" VALUES(5,8,'test-05','annotator-1','simulated',0,0,'echo','terse','a',NULL);
INSERT INTO "imported_votes" VALUES(5,9,'test-05','annotator-2','simulated',0,0,'echo','terse','a',NULL);
INSERT INTO "imported_votes" VALUES(5,10,'test-06','annotator-1','simulated',0,0,'echo','terse','b',NULL);
INSERT INTO "imported_votes" VALUES(5,11,'test-06','annotator-2','simulated',0,0,'echo','terse','a',NULL);
CREATE TABLE items (
	id INTEGER NOT NULL, 
	study_id INTEGER NOT NULL, 
	sequence_id INTEGER NOT NULL, 
	reference_id INTEGER, 
	is_check BOOLEAN NOT NULL, 
	quota INTEGER NOT NULL, 
	aligned BOOLEAN NOT NULL, 
	CONSTRAINT pk_items PRIMARY KEY (id), 
	CONSTRAINT fk_items_study_id FOREIGN KEY(study_id) REFERENCES studies (id) ON DELETE CASCADE, 
	CONSTRAINT fk_items_sequence_id FOREIGN KEY(sequence_id) REFERENCES sequences (id), 
	CONSTRAINT fk_items_reference_id FOREIGN KEY(reference_id) REFERENCES stories (id)
);
INSERT INTO "items" VALUES(1,1,9,NULL,0,3,1);
INSERT INTO "items" VALUES(2,1,9,NULL,0,3,1);
INSERT INTO "items" VALUES(3,1,9,NULL,0,3,1);
INSERT INTO "items" VALUES(4,1,7,NULL,0,3,1);
INSERT INTO "items" VALUES(5,1,7,NULL,0,3,1);
INSERT INTO "items" VALUES(6,1,7,NULL,0,3,1);
INSERT INTO "items" VALUES(7,1,5,NULL,0,3,1);
INSERT INTO "items" VALUES(8,1,5,NULL,0,3,1);
INSERT INTO "items" VALUES(9,1,5,NULL,0,3,1);
INSERT INTO "items" VALUES(10,1,4,NULL,0,3,1);
INSERT INTO "items" VALUES(11,1,4,NULL,0,3,1);
INSERT INTO "items" VALUES(12,1,4,NULL,0,3,1);
INSERT INTO "items" VALUES(13,1,8,NULL,1,0,1);
INSERT INTO "items" VALUES(14,1,6,NULL,1,0,1);
INSERT INTO "items" VALUES(15,2,9,NULL,0,3,1);
INSERT INTO "items" VALUES(16,2,7,NULL,0,3,1);
INSERT INTO "items" VALUES(17,2,5,NULL,0,3,1);
INSERT INTO "items" VALUES(18,2,4,NULL,0,3,1);
INSERT INTO "items" VALUES(19,2,8,NULL,1,0,1);
INSERT INTO "items" VALUES(20,2,6,NULL,1,0,1);
INSERT INTO "items" VALUES(21,3,9,25,0,3,1);
INSERT INTO "items" VALUES(22,3,7,19,0,3,1);
INSERT INTO "items" VALUES(23,3,5,15,0,3,1);
INSERT INTO "items" VALUES(24,3,4,12,0,3,1);
INSERT INTO "items" VALUES(25,3,8,22,1,0,1);
INSERT INTO "items" VALUES(26,3,6,16,1,0,1);
INSERT INTO "items" VALUES(27,4,9,NULL,0,3,1);
INSERT INTO "items" VALUES(28,4,7,NULL,0,3,1);
INSERT INTO "items" VALUES(29,4,5,NULL,0,3,1);
INSERT INTO "items" VALUES(30,4,4,NULL,0,3,1);
INSERT INTO "items" VALUES(31,4,8,NULL,1,0,1);
INSERT INTO "items" VALUES(32,4,6,NULL,1,0,1);
CREATE TABLE photos (
	id INTEGER NOT NULL, 
	dataset_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	source TEXT, 
	thumbnail TEXT, 
	caption TEXT, 
	problem TEXT, 
	CONSTRAINT pk_photos PRIMARY KEY (id), 
	CONSTRAINT uq_photos_dataset_id_key UNIQUE (dataset_id, "key"), 
	CONSTRAINT fk_photos_dataset_id FOREIGN KEY(dataset_id) REFERENCES datasets (id)
);
INSERT INTO "photos" VALUES(1,1,'pictures/train-01-1.jpg',NULL,NULL,'A drawing of a blue train.','No file was found.');
INSERT INTO "photos" VALUES(2,1,'pictures/train-01-2.jpg',NULL,NULL,'A drawing of a purple ice cream cart.','No file was found.');
INSERT INTO "photos" VALUES(3,1,'pictures/train-01-3.jpg',NULL,NULL,'A drawing of a blue and white lighthouse.','No file was found.');
INSERT INTO "photos" VALUES(4,1,'pictures/train-02-1.jpg',NULL,NULL,'A drawing of a yellow car.','No file was found.');
INSERT INTO "photos" VALUES(5,1,'pictures/train-02-2.jpg',NULL,NULL,'A drawing of a dog with a red ball.','No file was found.');
INSERT INTO "photos" VALUES(6,1,'pictures/train-02-3.jpg',NULL,NULL,'A drawing of a duck and two ducklings.','No file was found.');
INSERT INTO "photos" VALUES(7,1,'pictures/val-01-1.jpg',NULL,NULL,'A drawing of a yellow train.','No file was found.');
INSERT INTO "photos" VALUES(8,1,'pictures/val-01-2.jpg',NULL,NULL,'A drawing of a purple kite.','No file was found.');
INSERT INTO "photos" VALUES(9,1,'pictures/val-01-3.jpg',NULL,NULL,'A drawing of a red and white lighthouse.','No file was found.');
INSERT INTO "photos" VALUES(10,1,'pictures/test-01-1.jpg','drawn/pictures/test-01-1.jpg','7a4a855cc7353c7530f22f0da8ff949e.jpg','A drawing of a blue car.',NULL);
INSERT INTO "photos" VALUES(11,1,'pictures/test-01-2.jpg','drawn/pictures/test-01-2.jpg','b22d755df6993acc6c605a2bca2ee42b.jpg','A drawing of a yellow sailing boat.',NULL);
INSERT INTO "photos" VALUES(12,1,'pictures/test-01-3.jpg','drawn/pictures/test-01-3.jpg','514444e0570f659796aa315ebd5ef061.jpg','A drawing of a blue ice cream cart.',NULL);
INSERT INTO "photos" VALUES(13,1,'pictures/test-02-1.jpg','drawn/pictures/test-02-1.jpg','f6e1d7a7cad08b451da623dad24caaae.jpg','A drawing of a blue bus.',NULL);
INSERT INTO "photos" VALUES(14,1,'pictures/test-02-2.jpg','drawn/pictures/test-02-2.jpg','e4ec349fc1b4a0571fa54783bfc85d1c.jpg','A drawing of a log cabin with a red roof.',NULL);
INSERT INTO "photos" VALUES(15,1,'pictures/test-02-3.jpg','drawn/pictures/test-02-3.jpg','4cea017b2d06dfa44f506bf188e1c374.jpg','A drawing of a duck and two ducklings.',NULL);
INSERT INTO "photos" VALUES(16,1,'pictures/test-03-1.jpg','drawn/pictures/test-03-1.jpg','14d97c7c7737b9ae335ef8f57a24336c.jpg','A drawing of a purple bus.',NULL);
INSERT INTO "photos" VALUES(17,1,'pictures/test-03-2.jpg','drawn/pictures/test-03-2.jpg','1d4dda3dfa3f9d4ae456fb368feac4aa.jpg','A drawing of a log cabin with a purple roof.',NULL);
INSERT INTO "photos" VALUES(18,1,'pictures/test-03-3.jpg','drawn/pictures/test-03-3.jpg','18fa52d06f18b45000f22ba9a47e4e95.jpg','A drawing of a yellow kite.',NULL);
INSERT INTO "photos" VALUES(19,1,'pictures/test-04-1.jpg','drawn/pictures/test-04-1.jpg','fc625b01fa6e107f30966b531e24305d.jpg','A drawing of a purple train.',NULL);
INSERT INTO "photos" VALUES(20,1,'pictures/test-04-2.jpg','drawn/pictures/test-04-2.jpg','24e041d0f1dae17f6fcf85071155c5fe.jpg','A drawing of a yellow windmill.',NULL);
INSERT INTO "photos" VALUES(21,1,'pictures/test-04-3.jpg','drawn/pictures/test-04-3.jpg','a791bddc8601fdd4eeeba681f50f0a6b.jpg','A drawing of a blue barn.',NULL);
INSERT INTO "photos" VALUES(22,1,'pictures/test-05-1.jpg','drawn/pictures/test-05-1.jpg','0924fe6a9513b8b5e3dfec15931e30a4.jpg','A drawing of a purple car.',NULL);
INSERT INTO "photos" VALUES(23,1,'pictures/test-05-2.jpg','drawn/pictures/test-05-2.jpg','f4af2f99329454e490cc6a5cfd03daab.jpg','A drawing of a log cabin with a red roof.',NULL);
INSERT INTO "photos" VALUES(24,1,'pictures/test-05-3.jpg','drawn/pictures/test-05-3.jpg','258327d8c3d70185ff031322ba01b0a9.jpg','A drawing of a red hot air balloon.',NULL);
INSERT INTO "photos" VALUES(25,1,'pictures/test-06-1.jpg','drawn/pictures/test-06-1.jpg','f69e2dd860927d2a71f28153fec950d9.jpg','A drawing of a purple train.',NULL);
INSERT INTO "photos" VALUES(26,1,'pictures/test-06-2.jpg','drawn/pictures/test-06-2.jpg','2985dc8deea0b119d07fcc7bc8756447.jpg','A drawing of a dog with a purple ball.',NULL);
INSERT INTO "photos" VALUES(27,1,'pictures/test-06-3.jpg','drawn/pictures/test-06-3.jpg','5ad0889d61334773406be56d2fd30953.jpg','A drawing of a yellow ferris wheel.',NULL);
CREATE TABLE sequence_photos (
	sequence_id INTEGER NOT NULL, 
	position INTEGER NOT NULL, 
	photo_id INTEGER NOT NULL, 
	CONSTRAINT pk_sequence_photos PRIMARY KEY (sequence_id, position), 
	CONSTRAINT fk_sequence_photos_sequence_id FOREIGN KEY(sequence_id) REFERENCES sequences (id), 
	CONSTRAINT fk_sequence_photos_photo_id FOREIGN KEY(photo_id) REFERENCES photos (id)
);
INSERT INTO "sequence_photos" VALUES(1,0,1);
INSERT INTO "sequence_photos" VALUES(1,1,2);
INSERT INTO "sequence_photos" VALUES(1,2,3);
INSERT INTO "sequence_photos" VALUES(2,0,4);
INSERT INTO "sequence_photos" VALUES(2,1,5);
INSERT INTO "sequence_photos" VALUES(2,2,6);
INSERT INTO "sequence_photos" VALUES(3,0,7);
INSERT INTO "sequence_photos" VALUES(3,1,8);
INSERT INTO "sequence_photos" VALUES(3,2,9);
INSERT INTO "sequence_photos" VALUES(4,0,10);
INSERT INTO "sequence_photos" VALUES(4,1,11);
INSERT INTO "sequence_photos" VALUES(4,2,12);
INSERT INTO "sequence_photos" VALUES(5,0,13);
INSERT INTO "sequence_photos" VALUES(5,1,14);
INSERT INTO "sequence_photos" VALUES(5,2,15);
INSERT INTO "sequence_photos" VALUES(6,0,16);
INSERT INTO "sequence_photos" VALUES(6,1,17);
INSERT INTO "sequence_photos" VALUES(6,2,18);
INSERT INTO "sequence_photos" VALUES(7,0,19);
INSERT INTO "sequence_photos" VALUES(7,1,20);
INSERT INTO "sequence_photos" VALUES(7,2,21);
INSERT INTO "sequence_photos" VALUES(8,0,22);
INSERT INTO "sequence_photos" VALUES(8,1,23);
INSERT INTO "sequence_photos" VALUES(8,2,24);
INSERT INTO "sequence_photos" VALUES(9,0,25);
INSERT INTO "sequence_photos" VALUES(9,1,26);
INSERT INTO "sequence_photos" VALUES(9,2,27);
CREATE TABLE sequences (
	id INTEGER NOT NULL, 
	dataset_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	album TEXT NOT NULL, 
	split TEXT NOT NULL, 
	CONSTRAINT pk_sequences PRIMARY KEY (id), 
	CONSTRAINT uq_sequences_dataset_id_key UNIQUE (dataset_id, "key"), 
	CONSTRAINT fk_sequences_dataset_id FOREIGN KEY(dataset_id) REFERENCES datasets (id)
);
INSERT INTO "sequences" VALUES(1,1,'train-01','train-01','train');
INSERT INTO "sequences" VALUES(2,1,'train-02','train-02','train');
INSERT INTO "sequences" VALUES(3,1,'val-01','val-01','val');
INSERT INTO "sequences" VALUES(4,1,'test-01','test-01','test');
INSERT INTO "sequences" VALUES(5,1,'test-02','test-02','test');
INSERT INTO "sequences" VALUES(6,1,'test-03','test-03','test');
INSERT INTO "sequences" VALUES(7,1,'test-04','test-04','test');
INSERT INTO "sequences" VALUES(8,1,'test-05','test-05','test');
INSERT INTO "sequences" VALUES(9,1,'test-06','test-06','test');
CREATE TABLE server_settings (
	name TEXT NOT NULL, 
	value TEXT NOT NULL, 
	CONSTRAINT pk_server_settings PRIMARY KEY (name)
);
CREATE TABLE stories (
	id INTEGER NOT NULL, 
	system_id INTEGER NOT NULL, 
	sequence_id INTEGER, 
	album TEXT NOT NULL, 
	split TEXT NOT NULL, 
	"key" TEXT, 
	text TEXT NOT NULL, 
	sentences JSON, 
	details JSON NOT NULL, 
	CONSTRAINT pk_stories PRIMARY KEY (id), 
	CONSTRAINT fk_stories_system_id FOREIGN KEY(system_id) REFERENCES systems (id), 
	CONSTRAINT fk_stories_sequence_id FOREIGN KEY(sequence_id) REFERENCES sequences (id)
);
INSERT INTO "stories" VALUES(1,1,1,'train-01','train','train-01','Last weekend we went to the beach by train. We bought ice cream from a purple cart. We walked out to the blue lighthouse.','["Last weekend we went to the beach by train.", "We bought ice cream from a purple cart.", "We walked out to the blue lighthouse."]','{}');
INSERT INTO "stories" VALUES(2,1,1,'train-01','train','train-01.1','We took the blue train to the beach. We bought ice cream from a purple cart. After that we counted the stripes on the old lighthouse.','["We took the blue train to the beach.", "We bought ice cream from a purple cart.", "After that we counted the stripes on the old lighthouse."]','{}');
INSERT INTO "stories" VALUES(3,1,1,'train-01','train','train-01.2','A blue train brought us all to the beach. The ice cream was delicious. A tall lighthouse stood by the water.','["A blue train brought us all to the beach.", "The ice cream was delicious.", "A tall lighthouse stood by the water."]','{}');
INSERT INTO "stories" VALUES(4,1,2,'train-02','train','train-02','A yellow car brought us all to the lake. A friendly dog wanted to play. The ducks came over to say hello.','["A yellow car brought us all to the lake.", "A friendly dog wanted to play.", "The ducks came over to say hello."]','{}');
INSERT INTO "stories" VALUES(5,1,2,'train-02','train','train-02.1','Our trip to the lake began with a long car ride. A friendly dog wanted to play. The ducks came over to say hello.','["Our trip to the lake began with a long car ride.", "A friendly dog wanted to play.", "The ducks came over to say hello."]','{}');
INSERT INTO "stories" VALUES(6,1,2,'train-02','train','train-02.2','Last weekend we went to the lake by car. A friendly dog wanted to play. A mother duck swam by with her ducklings.','["Last weekend we went to the lake by car.", "A friendly dog wanted to play.", "A mother duck swam by with her ducklings."]','{}');
INSERT INTO "stories" VALUES(7,1,3,'val-01','val','val-01','Our trip to the beach began with a long train ride. The wind lifted the kite high into the sky. We counted the stripes on the old lighthouse.','["Our trip to the beach began with a long train ride.", "The wind lifted the kite high into the sky.", "We counted the stripes on the old lighthouse."]','{}');
INSERT INTO "stories" VALUES(8,1,3,'val-01','val','val-01.1','A yellow train brought us all to the beach. The wind lifted the kite high into the sky. We counted the stripes on the old lighthouse.','["A yellow train brought us all to the beach.", "The wind lifted the kite high into the sky.", "We counted the stripes on the old lighthouse."]','{}');
INSERT INTO "stories" VALUES(9,1,3,'val-01','val','val-01.2','Last weekend we went to the beach by train. Everyone had a turn with the purple kite. A tall lighthouse stood by the water.','["Last weekend we went to the beach by train.", "Everyone had a turn with the purple kite.", "A tall lighthouse stood by the water."]','{}');
INSERT INTO "stories" VALUES(10,1,4,'test-01','test','test-01','A blue car brought us all to the beach. The wind pushed a little boat across the waves. The ice cream was delicious.','["A blue car brought us all to the beach.", "The wind pushed a little boat across the waves.", "The ice cream was delicious."]','{}');
INSERT INTO "stories" VALUES(11,1,4,'test-01','test','test-01.1','Our trip to the beach began with a long car ride. A yellow boat sailed past us. Everyone wanted some ice cream.','["Our trip to the beach began with a long car ride.", "A yellow boat sailed past us.", "Everyone wanted some ice cream."]','{}');
INSERT INTO "stories" VALUES(12,1,4,'test-01','test','test-01.2','Our trip to the beach began with a long car ride. The wind pushed a little boat across the waves. The ice cream was delicious.','["Our trip to the beach began with a long car ride.", "The wind pushed a little boat across the waves.", "The ice cream was delicious."]','{}');
INSERT INTO "stories" VALUES(13,1,5,'test-02','test','test-02','We took the blue bus to the lake. We rested in a warm wooden cabin. We stopped to watch the ducks.','["We took the blue bus to the lake.", "We rested in a warm wooden cabin.", "We stopped to watch the ducks."]','{}');
INSERT INTO "stories" VALUES(14,1,5,'test-02','test','test-02.1','Our trip to the lake began with a long bus ride. There was hot chocolate in the cabin. In spite of the rain we stopped to watch the ducks.','["Our trip to the lake began with a long bus ride.", "There was hot chocolate in the cabin.", "In spite of the rain we stopped to watch the ducks."]','{}');
INSERT INTO "stories" VALUES(15,1,5,'test-02','test','test-02.2','Last weekend we went to the lake by bus. There was hot chocolate in the cabin. The ducks came over to say hello.','["Last weekend we went to the lake by bus.", "There was hot chocolate in the cabin.", "The ducks came over to say hello."]','{}');
INSERT INTO "stories" VALUES(16,1,6,'test-03','test','test-03','Our trip to the mountains began with a long bus ride. There was hot chocolate in the cabin. In spite of the rain we flew our yellow kite.','["Our trip to the mountains began with a long bus ride.", "There was hot chocolate in the cabin.", "In spite of the rain we flew our yellow kite."]','{}');
INSERT INTO "stories" VALUES(17,1,6,'test-03','test','test-03.1','Our trip to the mountains began with a long bus ride. We found a cabin with a purple roof. The wind lifted the kite high into the sky.','["Our trip to the mountains began with a long bus ride.", "We found a cabin with a purple roof.", "The wind lifted the kite high into the sky."]','{}');
INSERT INTO "stories" VALUES(18,1,6,'test-03','test','test-03.2','Last weekend we went to the mountains by bus. There was hot chocolate in the cabin. As the rain fell everyone had a turn with the yellow kite.','["Last weekend we went to the mountains by bus.", "There was hot chocolate in the cabin.", "As the rain fell everyone had a turn with the yellow kite."]','{}');
INSERT INTO "stories" VALUES(19,1,7,'test-04','test','test-04','Last weekend we went to the farm by train. We watched the windmill go round. We looked inside the big blue barn.','["Last weekend we went to the farm by train.", "We watched the windmill go round.", "We looked inside the big blue barn."]','{}');
INSERT INTO "stories" VALUES(20,1,7,'test-04','test','test-04.1','A purple train brought us all to the farm. The yellow windmill turned slowly. The farmer showed us around the barn.','["A purple train brought us all to the farm.", "The yellow windmill turned slowly.", "The farmer showed us around the barn."]','{}');
INSERT INTO "stories" VALUES(21,1,7,'test-04','test','test-04.2','We took the purple train to the farm. We watched the windmill go round. After that the farmer showed us around the barn.','["We took the purple train to the farm.", "We watched the windmill go round.", "After that the farmer showed us around the barn."]','{}');
INSERT INTO "stories" VALUES(22,1,8,'test-05','test','test-05','Our trip to the snowy hills began with a long car ride. There was hot chocolate in the cabin. We looked up and saw a hot air balloon.','["Our trip to the snowy hills began with a long car ride.", "There was hot chocolate in the cabin.", "We looked up and saw a hot air balloon."]','{}');
INSERT INTO "stories" VALUES(23,1,8,'test-05','test','test-05.1','A purple car brought us all to the snowy hills. We rested in a warm wooden cabin. We wished we could ride in the red balloon.','["A purple car brought us all to the snowy hills.", "We rested in a warm wooden cabin.", "We wished we could ride in the red balloon."]','{}');
INSERT INTO "stories" VALUES(24,1,8,'test-05','test','test-05.2','A purple car brought us all to the snowy hills. We found a cabin with a red roof. A red balloon floated over our heads.','["A purple car brought us all to the snowy hills.", "We found a cabin with a red roof.", "A red balloon floated over our heads."]','{}');
INSERT INTO "stories" VALUES(25,1,9,'test-06','test','test-06','A purple train brought us all to the city. We threw a ball for the dog. We lined up for the big wheel.','["A purple train brought us all to the city.", "We threw a ball for the dog.", "We lined up for the big wheel."]','{}');
INSERT INTO "stories" VALUES(26,1,9,'test-06','test','test-06.1','A purple train brought us all to the city. The dog chased its purple ball. The view from the ferris wheel was amazing.','["A purple train brought us all to the city.", "The dog chased its purple ball.", "The view from the ferris wheel was amazing."]','{}');
INSERT INTO "stories" VALUES(27,1,9,'test-06','test','test-06.2','We took the purple train to the city. We threw a ball for the dog. We rode the yellow ferris wheel.','["We took the purple train to the city.", "We threw a ball for the dog.", "We rode the yellow ferris wheel."]','{}');
INSERT INTO "stories" VALUES(28,2,4,'test-01','test','test-01','A blue car brought us all to the beach. We waved at a yellow boat on the water. We bought ice cream from a blue cart.','["A blue car brought us all to the beach.", "We waved at a yellow boat on the water.", "We bought ice cream from a blue cart."]','{}');
INSERT INTO "stories" VALUES(29,2,5,'test-02','test','test-02','Last weekend we went to the lake by bus. There was hot chocolate in the cabin. A mother duck swam by with her ducklings.','["Last weekend we went to the lake by bus.", "There was hot chocolate in the cabin.", "A mother duck swam by with her ducklings."]','{}');
INSERT INTO "stories" VALUES(30,2,6,'test-03','test','test-03','Last weekend we went to the mountains by bus. We rested in a warm wooden cabin. The wind lifted the kite high into the sky.','["Last weekend we went to the mountains by bus.", "We rested in a warm wooden cabin.", "The wind lifted the kite high into the sky."]','{}');
INSERT INTO "stories" VALUES(31,2,7,'test-04','test','test-04','Our trip to the farm began with a long train ride. The yellow windmill turned slowly. The farmer showed us around the barn.','["Our trip to the farm began with a long train ride.", "The yellow windmill turned slowly.", "The farmer showed us around the barn."]','{}');
INSERT INTO "stories" VALUES(32,2,8,'test-05','test','test-05','Our trip to the snowy hills began with a long car ride. There was hot chocolate in the cabin. We wished we could ride in the red balloon.','["Our trip to the snowy hills began with a long car ride.", "There was hot chocolate in the cabin.", "We wished we could ride in the red balloon."]','{}');
INSERT INTO "stories" VALUES(33,2,9,'test-06','test','test-06','A purple train brought us all to the city. The dog chased its purple ball. We lined up for the big wheel.','["A purple train brought us all to the city.", "The dog chased its purple ball.", "We lined up for the big wheel."]','{}');
INSERT INTO "stories" VALUES(34,3,4,'test-01','test','test-01','We took the blue car. The wind pushed a little boat. The ice.','["We took the blue car.", "The wind pushed a little boat.", "The ice."]','{}');
INSERT INTO "stories" VALUES(35,3,5,'test-02','test','test-02','Our trip to the lake began with a. After that there was hot chocolate. The ducks came over.','["Our trip to the lake began with a.", "After that there was hot chocolate.", "The ducks came over."]','{}');
INSERT INTO "stories" VALUES(36,3,6,'test-03','test','test-03','A purple bus brought us all. We rested in a. As the rain fell the wind lifted the kite high.','["A purple bus brought us all.", "We rested in a.", "As the rain fell the wind lifted the kite high."]','{}');
INSERT INTO "stories" VALUES(37,3,7,'test-04','test','test-04','A purple train brought us all. The yellow. We looked inside the.','["A purple train brought us all.", "The yellow.", "We looked inside the."]','{}');
INSERT INTO "stories" VALUES(38,3,8,'test-05','test','test-05','Last weekend we went to the snowy. We found a cabin with. A red balloon floated.','["Last weekend we went to the snowy.", "We found a cabin with.", "A red balloon floated."]','{}');
INSERT INTO "stories" VALUES(39,3,9,'test-06','test','test-06','We took the purple train. The dog chased. We rode the.','["We took the purple train.", "The dog chased.", "We rode the."]','{}');
INSERT INTO "stories" VALUES(40,4,4,'test-01','test','test-01','Our trip to the lake began with a long bus ride. After that there was hot chocolate in the cabin. The ducks came over to say hello.','["Our trip to the lake began with a long bus ride.", "After that there was hot chocolate in the cabin.", "The ducks came over to say hello."]','{}');
INSERT INTO "stories" VALUES(41,4,5,'test-02','test','test-02','A purple bus brought us all to the mountains. We rested in a warm wooden cabin. As the rain fell the wind lifted the kite high into the sky.','["A purple bus brought us all to the mountains.", "We rested in a warm wooden cabin.", "As the rain fell the wind lifted the kite high into the sky."]','{}');
INSERT INTO "stories" VALUES(42,4,6,'test-03','test','test-03','A purple train brought us all to the farm. The yellow windmill turned slowly. We looked inside the big blue barn.','["A purple train brought us all to the farm.", "The yellow windmill turned slowly.", "We looked inside the big blue barn."]','{}');
INSERT INTO "stories" VALUES(43,4,7,'test-04','test','test-04','Last weekend we went to the snowy hills by car. We found a cabin with a red roof. A red balloon floated over our heads.','["Last weekend we went to the snowy hills by car.", "We found a cabin with a red roof.", "A red balloon floated over our heads."]','{}');
INSERT INTO "stories" VALUES(44,4,8,'test-05','test','test-05','We took the purple train to the city. The dog chased its purple ball. We rode the yellow ferris wheel.','["We took the purple train to the city.", "The dog chased its purple ball.", "We rode the yellow ferris wheel."]','{}');
INSERT INTO "stories" VALUES(45,4,9,'test-06','test','test-06','We took the blue car to the beach. The wind pushed a little boat across the waves. The ice cream was delicious.','["We took the blue car to the beach.", "The wind pushed a little boat across the waves.", "The ice cream was delicious."]','{}');
CREATE TABLE story_scores (
	story_id INTEGER NOT NULL, 
	metric TEXT NOT NULL, 
	signature TEXT NOT NULL, 
	value DOUBLE NOT NULL, 
	CONSTRAINT pk_story_scores PRIMARY KEY (story_id, metric, signature), 
	CONSTRAINT fk_story_scores_story_id FOREIGN KEY(story_id) REFERENCES stories (id) ON DELETE CASCADE
);
INSERT INTO "story_scores" VALUES(10,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',7.13015516942097207211e+01);
INSERT INTO "story_scores" VALUES(11,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',4.89888357150571351894e+01);
INSERT INTO "story_scores" VALUES(12,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',9.69814385877446909472e+01);
INSERT INTO "story_scores" VALUES(13,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',3.18705235562046134138e+01);
INSERT INTO "story_scores" VALUES(14,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',4.74310704567657310821e+01);
INSERT INTO "story_scores" VALUES(15,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',4.03425641536115620056e+01);
INSERT INTO "story_scores" VALUES(16,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',6.72481286910352622516e+01);
INSERT INTO "story_scores" VALUES(17,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',4.02398685250210732524e+01);
INSERT INTO "story_scores" VALUES(18,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',3.78164018046879064622e+01);
INSERT INTO "story_scores" VALUES(19,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',3.68528911936137149041e+01);
INSERT INTO "story_scores" VALUES(20,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',4.15460600225309377702e+01);
INSERT INTO "story_scores" VALUES(21,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',6.42082551340744203107e+01);
INSERT INTO "story_scores" VALUES(22,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',1.54654012492835750696e+01);
INSERT INTO "story_scores" VALUES(23,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',4.83629909843096612593e+01);
INSERT INTO "story_scores" VALUES(24,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',4.50748882898667488925e+01);
INSERT INTO "story_scores" VALUES(25,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',7.41604474201911472146e+01);
INSERT INTO "story_scores" VALUES(26,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',4.2498193506264492214e+01);
INSERT INTO "story_scores" VALUES(27,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',55.1813110676458);
INSERT INTO "story_scores" VALUES(10,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',7.35826296743063892327e+01);
INSERT INTO "story_scores" VALUES(11,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',6.72382118799755232893e+01);
INSERT INTO "story_scores" VALUES(12,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',7.45721271393643121445e+01);
INSERT INTO "story_scores" VALUES(13,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',4.87442922374429272753e+01);
INSERT INTO "story_scores" VALUES(14,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',5.62211981566820284683e+01);
INSERT INTO "story_scores" VALUES(15,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',5.41620421753607104173e+01);
INSERT INTO "story_scores" VALUES(16,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',5.80645161290322633354e+01);
INSERT INTO "story_scores" VALUES(17,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',5.48387096774193452111e+01);
INSERT INTO "story_scores" VALUES(18,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',5.80645161290322633354e+01);
INSERT INTO "story_scores" VALUES(19,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',5.86162716207559171283e+01);
INSERT INTO "story_scores" VALUES(20,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',6.75130208333333428063e+01);
INSERT INTO "story_scores" VALUES(21,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',6.84940554821664449036e+01);
INSERT INTO "story_scores" VALUES(22,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',3.6888400219901043898e+01);
INSERT INTO "story_scores" VALUES(23,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',6.33583381419503837133e+01);
INSERT INTO "story_scores" VALUES(24,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',6.29587155963302791406e+01);
INSERT INTO "story_scores" VALUES(25,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',7.25231175693526921568e+01);
INSERT INTO "story_scores" VALUES(26,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',6.15384615384615329958e+01);
INSERT INTO "story_scores" VALUES(27,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',71.484375);
INSERT INTO "story_scores" VALUES(10,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',4.53218516689925195357e+02);
INSERT INTO "story_scores" VALUES(11,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',210.373959972048);
INSERT INTO "story_scores" VALUES(12,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',522.036175274278);
INSERT INTO "story_scores" VALUES(13,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',1.51428002935988757823e+02);
INSERT INTO "story_scores" VALUES(14,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',1.41977383410976642609e+02);
INSERT INTO "story_scores" VALUES(15,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',1.35185474648223220124e+02);
INSERT INTO "story_scores" VALUES(16,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',2.56819974187803893531e+02);
INSERT INTO "story_scores" VALUES(17,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',1.86601519278801077916e+02);
INSERT INTO "story_scores" VALUES(18,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',1.78747387909857053493e+02);
INSERT INTO "story_scores" VALUES(19,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',2.56477910476610475136e+02);
INSERT INTO "story_scores" VALUES(20,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',2.88938898419336851483e+02);
INSERT INTO "story_scores" VALUES(21,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',4.22406787260949499783e+02);
INSERT INTO "story_scores" VALUES(22,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',1.55774910354071096209e+02);
INSERT INTO "story_scores" VALUES(23,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',2.70018641349295478453e+02);
INSERT INTO "story_scores" VALUES(24,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',2.40508701268758613885e+02);
INSERT INTO "story_scores" VALUES(25,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',3.95425101468839557128e+02);
INSERT INTO "story_scores" VALUES(26,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',2.38331848910243621736e+02);
INSERT INTO "story_scores" VALUES(27,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',3.98365036812197047325e+02);
INSERT INTO "story_scores" VALUES(28,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',25.086227153439);
INSERT INTO "story_scores" VALUES(29,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',5.69365629079791801814e+01);
INSERT INTO "story_scores" VALUES(30,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',4.67403658971512854253e+01);
INSERT INTO "story_scores" VALUES(31,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',5.2952840773926084239e+01);
INSERT INTO "story_scores" VALUES(32,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',72.9040450152492);
INSERT INTO "story_scores" VALUES(33,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',7.90415370177571503535e+01);
INSERT INTO "story_scores" VALUES(28,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',5.53856157087945106826e+01);
INSERT INTO "story_scores" VALUES(29,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',6.35430267485748103686e+01);
INSERT INTO "story_scores" VALUES(30,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',6.15822320117474362186e+01);
INSERT INTO "story_scores" VALUES(31,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',6.75795142770043639774e+01);
INSERT INTO "story_scores" VALUES(32,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',7.17338488002979346447e+01);
INSERT INTO "story_scores" VALUES(33,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',8.07601964552637241467e+01);
INSERT INTO "story_scores" VALUES(28,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',1.72911370831992968529e+02);
INSERT INTO "story_scores" VALUES(29,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',1.92628846893304398694e+02);
INSERT INTO "story_scores" VALUES(30,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',2.8685867272461206311e+02);
INSERT INTO "story_scores" VALUES(31,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',435.202034929629);
INSERT INTO "story_scores" VALUES(32,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',4.41128992701592778776e+02);
INSERT INTO "story_scores" VALUES(33,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',4.84901486043538113793e+02);
INSERT INTO "story_scores" VALUES(34,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',2.8180402359804364921e+01);
INSERT INTO "story_scores" VALUES(35,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',4.15601843569335187549e+01);
INSERT INTO "story_scores" VALUES(36,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',2.18024556311518722404e+01);
INSERT INTO "story_scores" VALUES(37,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',2.6223561854644771075e+01);
INSERT INTO "story_scores" VALUES(38,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',2.16001260235936882732e+01);
INSERT INTO "story_scores" VALUES(39,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',2.23691807105250894949e+01);
INSERT INTO "story_scores" VALUES(34,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',5.83445325258573745932e+01);
INSERT INTO "story_scores" VALUES(35,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',6.09001753440708384337e+01);
INSERT INTO "story_scores" VALUES(36,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',4.44904395821013238804e+01);
INSERT INTO "story_scores" VALUES(37,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',53.7395432749371);
INSERT INTO "story_scores" VALUES(38,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',5.58574383574150488138e+01);
INSERT INTO "story_scores" VALUES(39,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',5.7777672445966913985e+01);
INSERT INTO "story_scores" VALUES(34,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',6.39884796294251927389e+01);
INSERT INTO "story_scores" VALUES(35,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',1.41070134218414324324e+02);
INSERT INTO "story_scores" VALUES(36,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',8.51647039795452798216e+01);
INSERT INTO "story_scores" VALUES(37,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',3.52611464605625357648e+01);
INSERT INTO "story_scores" VALUES(38,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',7.01730435701818890939e+01);
INSERT INTO "story_scores" VALUES(39,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',3.72605972810719165977e+01);
INSERT INTO "story_scores" VALUES(40,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',1.95459843279205855992e+01);
INSERT INTO "story_scores" VALUES(41,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',1.95430097893005871867e+01);
INSERT INTO "story_scores" VALUES(42,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',2.59769904069751e-07);
INSERT INTO "story_scores" VALUES(43,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',1.3504562160367475698e+01);
INSERT INTO "story_scores" VALUES(44,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',2.38270868645641362257e-07);
INSERT INTO "story_scores" VALUES(45,'bleu4','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',1.30816436726314665878e-03);
INSERT INTO "story_scores" VALUES(40,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',4.71731650980797780894e+01);
INSERT INTO "story_scores" VALUES(41,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',4.46314102564102554993e+01);
INSERT INTO "story_scores" VALUES(42,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',2.48834498834498845103e+01);
INSERT INTO "story_scores" VALUES(43,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',3.66584148329258354684e+01);
INSERT INTO "story_scores" VALUES(44,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',2.85118188591103596243e+01);
INSERT INTO "story_scores" VALUES(45,'rouge_l','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',4.04632046495999517796e+01);
INSERT INTO "story_scores" VALUES(40,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',1.00518299649397011561e+01);
INSERT INTO "story_scores" VALUES(41,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',3.93358783611564817306e+01);
INSERT INTO "story_scores" VALUES(42,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',1.68798878211900782453e+00);
INSERT INTO "story_scores" VALUES(43,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',11.6684382858295);
INSERT INTO "story_scores" VALUES(44,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',1.19982247920446716271e+00);
INSERT INTO "story_scores" VALUES(45,'cider','vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1',4.06149501514746713581e+00);
CREATE TABLE studies (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	dataset_id INTEGER, 
	simulated BOOLEAN NOT NULL, 
	design JSON NOT NULL, 
	secret TEXT NOT NULL, 
	erased_annotators INTEGER NOT NULL, 
	created_at DATETIME NOT NULL, 
	closed_at DATETIME, 
	CONSTRAINT pk_studies PRIMARY KEY (id), 
	CONSTRAINT uq_studies_name UNIQUE (name), 
	CONSTRAINT fk_studies_dataset_id FOREIGN KEY(dataset_id) REFERENCES datasets (id)
);
INSERT INTO "studies" VALUES(1,'pairwise','pairwise',1,1,'{"format": 1, "name": "pairwise", "kind": "pairwise", "dataset": "drawn", "systems": ["echo", "terse", "astray"], "items": 4, "split": "test", "seed": 0, "compare": "all", "judgements": 3, "batch_size": 3, "checks": 1, "max_batches": null, "lease_minutes": 30.0, "failed_checks": 1, "min_seconds": 5.0, "aspects": {"relevance": "Which story is truer to the events and main things in the photos?", "expressiveness": "Which story reads better: connected, correct, lively, not repetitive?", "concreteness": "Which story is more specific to these photos, and less generic?"}, "ties": true, "instructions": "Each screen has a series of photos and two stories about them. Read both stories, then answer each question on its own: the same story need not win them all.", "consent": "This is a research study about stories told from photos. You will read short stories and compare them.\n\nWe record your answers, the time you take and any comments you write. If a recruiting site sent you, we also record your id there, so that you can be paid. Answers may be published under a random code, never under your name or id.\n\nTaking part is your choice, and you can stop at any time by closing this page. To have your answers deleted, tell the researcher who invited you. You must be 18 or older.", "uniform_text": true, "simulated": true, "panel": {"id_parameter": "PROLIFIC_PID", "other_parameters": ["STUDY_ID", "SESSION_ID"], "return_url": "https://app.prolific.com/submissions/complete?cc={code}", "completion_code": null, "no_consent_code": null, "failed_code": null}}','80422a4289503c893a1a56d310705711a8f32fd04e30a24891c2269fe33e4dfa',0,'2025-01-01 00:00:00.000000',NULL);
INSERT INTO "studies" VALUES(2,'turing','turing',1,1,'{"format": 1, "name": "turing", "kind": "turing", "dataset": "drawn", "systems": ["echo"], "items": 4, "split": "test", "seed": 0, "compare": "first", "judgements": 3, "batch_size": 3, "checks": 1, "max_batches": null, "lease_minutes": 30.0, "failed_checks": 1, "min_seconds": 5.0, "aspects": {"turing": "Which story did a person write?"}, "ties": true, "instructions": "Each screen has a series of photos and two stories about them. A person wrote one story and a computer wrote the other. Read both, then say which one is the person''s.", "consent": "This is a research study about stories told from photos. You will read short stories and compare them.\n\nWe record your answers, the time you take and any comments you write. If a recruiting site sent you, we also record your id there, so that you can be paid. Answers may be published under a random code, never under your name or id.\n\nTaking part is your choice, and you can stop at any time by closing this page. To have your answers deleted, tell the researcher who invited you. You must be 18 or older.", "uniform_text": true, "simulated": true, "panel": {"id_parameter": "PROLIFIC_PID", "other_parameters": ["STUDY_ID", "SESSION_ID"], "return_url": "https://app.prolific.com/submissions/complete?cc={code}", "completion_code": null, "no_consent_code": null, "failed_code": null}}','110a5d735f4c6939c74791eb9ccf0cd47a6489ebcf3554ebbfe9e90be7aecd35',0,'2025-01-01 00:08:38.000000','2025-01-01 00:14:42.000000');
INSERT INTO "studies" VALUES(3,'closeness','closeness',1,1,'{"format": 1, "name": "closeness", "kind": "closeness", "dataset": "drawn", "systems": ["echo", "terse"], "items": 4, "split": "test", "seed": 0, "compare": "first", "judgements": 3, "batch_size": 3, "checks": 1, "max_batches": null, "lease_minutes": 30.0, "failed_checks": 1, "min_seconds": 5.0, "aspects": {"closeness": "Which story is closest to the reference?"}, "ties": false, "instructions": "Each screen has a series of photos, a reference story about them, and some other stories. Read them all, then pick the one that comes closest to what the reference tells.", "consent": "This is a research study about stories told from photos. You will read short stories and compare them.\n\nWe record your answers, the time you take and any comments you write. If a recruiting site sent you, we also record your id there, so that you can be paid. Answers may be published under a random code, never under your name or id.\n\nTaking part is your choice, and you can stop at any time by closing this page. To have your answers deleted, tell the researcher who invited you. You must be 18 or older.", "uniform_text": true, "simulated": true, "panel": {"id_parameter": "PROLIFIC_PID", "other_parameters": ["STUDY_ID", "SESSION_ID"], "return_url": "https://app.prolific.com/submissions/complete?cc={code}", "completion_code": null, "no_consent_code": null, "failed_code": null}}','5f827f93bf97b2f8e8e70aff7c83f4349261a882f8ce0ad9183ee2656c4afbdf',0,'2025-01-01 00:11:40.000000',NULL);
INSERT INTO "studies" VALUES(4,'scripted','pairwise',1,0,'{"format": 1, "name": "scripted", "kind": "pairwise", "dataset": "drawn", "systems": ["echo", "terse"], "items": 4, "split": "test", "seed": 0, "compare": "first", "judgements": 3, "batch_size": 3, "checks": 1, "max_batches": null, "lease_minutes": 30.0, "failed_checks": 1, "min_seconds": 5.0, "aspects": {"relevance": "Which story is truer to the events and main things in the photos?", "expressiveness": "Which story reads better: connected, correct, lively, not repetitive?", "concreteness": "Which story is more specific to these photos, and less generic?"}, "ties": true, "instructions": "Each screen has a series of photos and two stories about them. Read both stories, then answer each question on its own: the same story need not win them all.", "consent": "This is a research study about stories told from photos. You will read short stories and compare them.\n\nWe record your answers, the time you take and any comments you write. If a recruiting site sent you, we also record your id there, so that you can be paid. Answers may be published under a random code, never under your name or id.\n\nTaking part is your choice, and you can stop at any time by closing this page. To have your answers deleted, tell the researcher who invited you. You must be 18 or older.", "uniform_text": true, "simulated": false, "panel": {"id_parameter": "PROLIFIC_PID", "other_parameters": ["STUDY_ID", "SESSION_ID"], "return_url": "https://app.prolific.com/submissions/complete?cc={code}", "completion_code": null, "no_consent_code": null, "failed_code": null}}','b1205b707e026f7d1ad9d68659092d7d91f110c6cfe249ba8815aae70fa3aeea',1,'2025-01-01 00:14:49.000000',NULL);
INSERT INTO "studies" VALUES(5,'simulated-votes','imported',1,0,'{"format": 1, "holds": "votes", "turing": false, "template": false, "files": ["votes.csv"], "invalid": [], "notes": []}','b29b7486ea24aa3d8afcb24a571af9dd158b85ebd332fb097ec9ac70794e30dd',0,'2026-12-26 11:09:12.275210',NULL);
INSERT INTO "studies" VALUES(6,'simulated-ratings','imported',NULL,0,'{"format": 1, "holds": "ratings", "turing": false, "template": false, "files": ["ratings.csv"], "invalid": [], "notes": []}','fec79a69c74b5e109f190cd250296963f39a681be65ab71d78cdaae0dcad8c53',0,'2026-12-26 11:09:12.529563',NULL);
CREATE TABLE system_scores (
	system_id INTEGER NOT NULL, 
	split TEXT NOT NULL, 
	metric TEXT NOT NULL, 
	signature TEXT NOT NULL, 
	value DOUBLE NOT NULL, 
	low DOUBLE, 
	high DOUBLE, 
	count INTEGER NOT NULL, 
	total INTEGER NOT NULL, 
	subset TEXT NOT NULL, 
	CONSTRAINT pk_system_scores PRIMARY KEY (system_id, split, metric, signature), 
	CONSTRAINT fk_system_scores_system_id FOREIGN KEY(system_id) REFERENCES systems (id) ON DELETE CASCADE
);
INSERT INTO "system_scores" VALUES(1,'test','bleu4','vist|tok:vist|meteor:hter|refs:2|held-out:first|v:1',5.11472486569190110117e+01,3.23870454896712374188e+01,6.70077032447741771647e+01,6,6,'4df8cb335e6b');
INSERT INTO "system_scores" VALUES(1,'test','rouge_l','vist|tok:vist|meteor:hter|refs:2|held-out:first|v:1',5.80698712417985305487e+01,4.79887297961971697173e+01,6.80662032565345072061e+01,6,6,'4df8cb335e6b');
INSERT INTO "system_scores" VALUES(1,'test','cider','vist|tok:vist|meteor:hter|refs:2|held-out:first|v:1',2.73016725198927304066e+02,1.80308061281794721258e+02,3.64864094089706043184e+02,6,6,'4df8cb335e6b');
INSERT INTO "system_scores" VALUES(2,'test','bleu4','vist|tok:vist|meteor:hter|refs:3|v:1',7.27115049197417135946e+01,5.67270041644930742572e+01,8.7066348901474242437e+01,6,6,'4df8cb335e6b');
INSERT INTO "system_scores" VALUES(2,'test','rouge_l','vist|tok:vist|meteor:hter|refs:3|v:1',7.17003334850876541386e+01,6.62589910631581204816e+01,76.562029027042,6,6,'4df8cb335e6b');
INSERT INTO "system_scores" VALUES(2,'test','cider','vist|tok:vist|meteor:hter|refs:3|v:1',3.4018179749539120848e+02,2.44883044410781508309e+02,4.32598616541174180822e+02,6,6,'4df8cb335e6b');
INSERT INTO "system_scores" VALUES(3,'test','bleu4','vist|tok:vist|meteor:hter|refs:3|v:1',35.8748107087188,3.0882380149848483342e+01,4.40143874815107949416e+01,6,6,'4df8cb335e6b');
INSERT INTO "system_scores" VALUES(3,'test','rouge_l','vist|tok:vist|meteor:hter|refs:3|v:1',5.91271379713566815885e+01,5.38607340487914640911e+01,6.27298651229620531913e+01,6,6,'4df8cb335e6b');
INSERT INTO "system_scores" VALUES(3,'test','cider','vist|tok:vist|meteor:hter|refs:3|v:1',7.307390735161082773e+01,4.71069448664290959518e+01,1.06325569665041356874e+02,6,6,'4df8cb335e6b');
INSERT INTO "system_scores" VALUES(4,'test','bleu4','vist|tok:vist|meteor:hter|refs:3|v:1',1.65050953749727611352e+01,7.14112440081445853934e+00,2.39433259111227592086e+01,6,6,'4df8cb335e6b');
INSERT INTO "system_scores" VALUES(4,'test','rouge_l','vist|tok:vist|meteor:hter|refs:3|v:1',4.03211431573474570182e+01,3.23382718926938892431e+01,4.78002318181164582728e+01,6,6,'4df8cb335e6b');
INSERT INTO "system_scores" VALUES(4,'test','cider','vist|tok:vist|meteor:hter|refs:3|v:1',1.14966977903032923085e+01,3.27678298237510601254e+00,2.39659485704792878384e+01,6,6,'4df8cb335e6b');
CREATE TABLE systems (
	id INTEGER NOT NULL, 
	dataset_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	details JSON NOT NULL, 
	created_at DATETIME NOT NULL, 
	CONSTRAINT pk_systems PRIMARY KEY (id), 
	CONSTRAINT uq_systems_dataset_id_name UNIQUE (dataset_id, name), 
	CONSTRAINT fk_systems_dataset_id FOREIGN KEY(dataset_id) REFERENCES datasets (id)
);
INSERT INTO "systems" VALUES(1,1,'human','human','{}','2026-12-26 11:08:56.244728');
INSERT INTO "systems" VALUES(2,1,'echo','imported','{"source": "echo.json"}','2026-12-26 11:08:56.495315');
INSERT INTO "systems" VALUES(3,1,'terse','imported','{"source": "terse.json"}','2026-12-26 11:08:56.573691');
INSERT INTO "systems" VALUES(4,1,'astray','imported','{"source": "astray.json"}','2026-12-26 11:08:56.632756');
CREATE TABLE votes (
	assignment_id INTEGER NOT NULL, 
	aspect TEXT NOT NULL, 
	side INTEGER, 
	story_id INTEGER, 
	CONSTRAINT pk_votes PRIMARY KEY (assignment_id, aspect), 
	CONSTRAINT fk_votes_assignment_id FOREIGN KEY(assignment_id) REFERENCES assignments (id) ON DELETE CASCADE, 
	CONSTRAINT fk_votes_story_id FOREIGN KEY(story_id) REFERENCES stories (id)
);
INSERT INTO "votes" VALUES(1,'relevance',NULL,NULL);
INSERT INTO "votes" VALUES(1,'expressiveness',NULL,NULL);
INSERT INTO "votes" VALUES(1,'concreteness',NULL,NULL);
INSERT INTO "votes" VALUES(2,'relevance',1,35);
INSERT INTO "votes" VALUES(2,'expressiveness',1,35);
INSERT INTO "votes" VALUES(2,'concreteness',1,35);
INSERT INTO "votes" VALUES(3,'relevance',0,23);
INSERT INTO "votes" VALUES(3,'expressiveness',0,23);
INSERT INTO "votes" VALUES(3,'concreteness',0,23);
INSERT INTO "votes" VALUES(4,'relevance',0,33);
INSERT INTO "votes" VALUES(4,'expressiveness',NULL,NULL);
INSERT INTO "votes" VALUES(4,'concreteness',0,33);
INSERT INTO "votes" VALUES(5,'relevance',1,18);
INSERT INTO "votes" VALUES(5,'expressiveness',1,18);
INSERT INTO "votes" VALUES(5,'concreteness',1,18);
INSERT INTO "votes" VALUES(6,'relevance',1,37);
INSERT INTO "votes" VALUES(6,'expressiveness',1,37);
INSERT INTO "votes" VALUES(6,'concreteness',1,37);
INSERT INTO "votes" VALUES(7,'relevance',1,34);
INSERT INTO "votes" VALUES(7,'expressiveness',1,34);
INSERT INTO "votes" VALUES(7,'concreteness',1,34);
INSERT INTO "votes" VALUES(8,'relevance',0,29);
INSERT INTO "votes" VALUES(8,'expressiveness',0,29);
INSERT INTO "votes" VALUES(8,'concreteness',0,29);
INSERT INTO "votes" VALUES(9,'relevance',1,43);
INSERT INTO "votes" VALUES(9,'expressiveness',0,31);
INSERT INTO "votes" VALUES(9,'concreteness',0,31);
INSERT INTO "votes" VALUES(10,'relevance',0,18);
INSERT INTO "votes" VALUES(10,'expressiveness',0,18);
INSERT INTO "votes" VALUES(10,'concreteness',0,18);
INSERT INTO "votes" VALUES(11,'relevance',1,33);
INSERT INTO "votes" VALUES(11,'expressiveness',0,39);
INSERT INTO "votes" VALUES(11,'concreteness',0,39);
INSERT INTO "votes" VALUES(12,'relevance',1,23);
INSERT INTO "votes" VALUES(12,'expressiveness',1,23);
INSERT INTO "votes" VALUES(12,'concreteness',1,23);
INSERT INTO "votes" VALUES(13,'relevance',0,35);
INSERT INTO "votes" VALUES(13,'expressiveness',0,35);
INSERT INTO "votes" VALUES(13,'concreteness',NULL,NULL);
INSERT INTO "votes" VALUES(14,'relevance',0,18);
INSERT INTO "votes" VALUES(14,'expressiveness',0,18);
INSERT INTO "votes" VALUES(14,'concreteness',0,18);
INSERT INTO "votes" VALUES(15,'relevance',1,39);
INSERT INTO "votes" VALUES(15,'expressiveness',1,39);
INSERT INTO "votes" VALUES(15,'concreteness',1,39);
INSERT INTO "votes" VALUES(16,'relevance',NULL,NULL);
INSERT INTO "votes" VALUES(16,'expressiveness',1,34);
INSERT INTO "votes" VALUES(16,'concreteness',1,34);
INSERT INTO "votes" VALUES(17,'relevance',0,23);
INSERT INTO "votes" VALUES(17,'expressiveness',0,23);
INSERT INTO "votes" VALUES(17,'concreteness',0,23);
INSERT INTO "votes" VALUES(18,'relevance',0,37);
INSERT INTO "votes" VALUES(18,'expressiveness',0,37);
INSERT INTO "votes" VALUES(18,'concreteness',0,37);
INSERT INTO "votes" VALUES(19,'relevance',1,23);
INSERT INTO "votes" VALUES(19,'expressiveness',1,23);
INSERT INTO "votes" VALUES(19,'concreteness',1,23);
INSERT INTO "votes" VALUES(20,'relevance',NULL,NULL);
INSERT INTO "votes" VALUES(20,'expressiveness',0,37);
INSERT INTO "votes" VALUES(20,'concreteness',0,37);
INSERT INTO "votes" VALUES(21,'relevance',1,39);
INSERT INTO "votes" VALUES(21,'expressiveness',0,33);
INSERT INTO "votes" VALUES(21,'concreteness',0,33);
INSERT INTO "votes" VALUES(22,'relevance',0,34);
INSERT INTO "votes" VALUES(22,'expressiveness',0,34);
INSERT INTO "votes" VALUES(22,'concreteness',0,34);
INSERT INTO "votes" VALUES(23,'relevance',1,18);
INSERT INTO "votes" VALUES(23,'expressiveness',1,18);
INSERT INTO "votes" VALUES(23,'concreteness',1,18);
INSERT INTO "votes" VALUES(24,'relevance',0,35);
INSERT INTO "votes" VALUES(24,'expressiveness',0,35);
INSERT INTO "votes" VALUES(24,'concreteness',0,35);
INSERT INTO "votes" VALUES(25,'relevance',1,33);
INSERT INTO "votes" VALUES(25,'expressiveness',1,33);
INSERT INTO "votes" VALUES(25,'concreteness',1,33);
INSERT INTO "votes" VALUES(26,'relevance',0,28);
INSERT INTO "votes" VALUES(26,'expressiveness',0,28);
INSERT INTO "votes" VALUES(26,'concreteness',1,40);
INSERT INTO "votes" VALUES(27,'relevance',0,18);
INSERT INTO "votes" VALUES(27,'expressiveness',0,18);
INSERT INTO "votes" VALUES(27,'concreteness',0,18);
INSERT INTO "votes" VALUES(28,'relevance',1,35);
INSERT INTO "votes" VALUES(28,'expressiveness',0,29);
INSERT INTO "votes" VALUES(28,'concreteness',NULL,NULL);
INSERT INTO "votes" VALUES(29,'relevance',0,23);
INSERT INTO "votes" VALUES(29,'expressiveness',0,23);
INSERT INTO "votes" VALUES(29,'concreteness',0,23);
INSERT INTO "votes" VALUES(30,'relevance',1,37);
INSERT INTO "votes" VALUES(30,'expressiveness',1,37);
INSERT INTO "votes" VALUES(30,'concreteness',1,37);
INSERT INTO "votes" VALUES(31,'relevance',0,39);
INSERT INTO "votes" VALUES(31,'expressiveness',0,39);
INSERT INTO "votes" VALUES(31,'concreteness',0,39);
INSERT INTO "votes" VALUES(32,'relevance',1,18);
INSERT INTO "votes" VALUES(32,'expressiveness',1,18);
INSERT INTO "votes" VALUES(32,'concreteness',1,18);
INSERT INTO "votes" VALUES(33,'relevance',1,29);
INSERT INTO "votes" VALUES(33,'expressiveness',1,29);
INSERT INTO "votes" VALUES(33,'concreteness',1,29);
INSERT INTO "votes" VALUES(34,'relevance',0,34);
INSERT INTO "votes" VALUES(34,'expressiveness',0,34);
INSERT INTO "votes" VALUES(34,'concreteness',0,34);
INSERT INTO "votes" VALUES(35,'relevance',1,23);
INSERT INTO "votes" VALUES(35,'expressiveness',1,23);
INSERT INTO "votes" VALUES(35,'concreteness',1,23);
INSERT INTO "votes" VALUES(36,'relevance',1,31);
INSERT INTO "votes" VALUES(36,'expressiveness',NULL,NULL);
INSERT INTO "votes" VALUES(36,'concreteness',1,31);
INSERT INTO "votes" VALUES(37,'relevance',1,18);
INSERT INTO "votes" VALUES(37,'expressiveness',1,18);
INSERT INTO "votes" VALUES(37,'concreteness',1,18);
INSERT INTO "votes" VALUES(38,'relevance',1,34);
INSERT INTO "votes" VALUES(38,'expressiveness',1,34);
INSERT INTO "votes" VALUES(38,'concreteness',1,34);
INSERT INTO "votes" VALUES(39,'relevance',0,29);
INSERT INTO "votes" VALUES(39,'expressiveness',NULL,NULL);
INSERT INTO "votes" VALUES(39,'concreteness',0,29);
INSERT INTO "votes" VALUES(40,'relevance',NULL,NULL);
INSERT INTO "votes" VALUES(40,'expressiveness',0,31);
INSERT INTO "votes" VALUES(40,'concreteness',0,31);
INSERT INTO "votes" VALUES(41,'relevance',0,23);
INSERT INTO "votes" VALUES(41,'expressiveness',0,23);
INSERT INTO "votes" VALUES(41,'concreteness',0,23);
INSERT INTO "votes" VALUES(42,'relevance',0,39);
INSERT INTO "votes" VALUES(42,'expressiveness',0,39);
INSERT INTO "votes" VALUES(42,'concreteness',0,39);
INSERT INTO "votes" VALUES(43,'relevance',0,18);
INSERT INTO "votes" VALUES(43,'expressiveness',0,18);
INSERT INTO "votes" VALUES(43,'concreteness',0,18);
INSERT INTO "votes" VALUES(44,'relevance',1,40);
INSERT INTO "votes" VALUES(44,'expressiveness',0,28);
INSERT INTO "votes" VALUES(44,'concreteness',1,40);
INSERT INTO "votes" VALUES(45,'relevance',0,35);
INSERT INTO "votes" VALUES(45,'expressiveness',0,35);
INSERT INTO "votes" VALUES(45,'concreteness',0,35);
INSERT INTO "votes" VALUES(46,'relevance',1,33);
INSERT INTO "votes" VALUES(46,'expressiveness',1,33);
INSERT INTO "votes" VALUES(46,'concreteness',1,33);
INSERT INTO "votes" VALUES(47,'relevance',0,37);
INSERT INTO "votes" VALUES(47,'expressiveness',0,37);
INSERT INTO "votes" VALUES(47,'concreteness',0,37);
INSERT INTO "votes" VALUES(48,'relevance',1,23);
INSERT INTO "votes" VALUES(48,'expressiveness',1,23);
INSERT INTO "votes" VALUES(48,'concreteness',1,23);
INSERT INTO "votes" VALUES(49,'relevance',1,34);
INSERT INTO "votes" VALUES(49,'expressiveness',NULL,NULL);
INSERT INTO "votes" VALUES(49,'concreteness',0,28);
INSERT INTO "votes" VALUES(50,'relevance',0,33);
INSERT INTO "votes" VALUES(50,'expressiveness',1,39);
INSERT INTO "votes" VALUES(50,'concreteness',NULL,NULL);
INSERT INTO "votes" VALUES(51,'relevance',0,23);
INSERT INTO "votes" VALUES(51,'expressiveness',1,NULL);
INSERT INTO "votes" VALUES(51,'concreteness',1,NULL);
INSERT INTO "votes" VALUES(52,'relevance',0,31);
INSERT INTO "votes" VALUES(52,'expressiveness',NULL,NULL);
INSERT INTO "votes" VALUES(52,'concreteness',0,31);
INSERT INTO "votes" VALUES(53,'relevance',NULL,NULL);
INSERT INTO "votes" VALUES(53,'expressiveness',1,35);
INSERT INTO "votes" VALUES(53,'concreteness',NULL,NULL);
INSERT INTO "votes" VALUES(54,'relevance',1,NULL);
INSERT INTO "votes" VALUES(54,'expressiveness',1,NULL);
INSERT INTO "votes" VALUES(54,'concreteness',0,18);
INSERT INTO "votes" VALUES(55,'turing',1,29);
INSERT INTO "votes" VALUES(56,'turing',1,25);
INSERT INTO "votes" VALUES(57,'turing',1,18);
INSERT INTO "votes" VALUES(58,'turing',1,31);
INSERT INTO "votes" VALUES(59,'turing',1,12);
INSERT INTO "votes" VALUES(60,'turing',1,23);
INSERT INTO "votes" VALUES(61,'turing',0,12);
INSERT INTO "votes" VALUES(62,'turing',0,23);
INSERT INTO "votes" VALUES(63,'turing',1,33);
INSERT INTO "votes" VALUES(64,'turing',0,31);
INSERT INTO "votes" VALUES(65,'turing',0,18);
INSERT INTO "votes" VALUES(66,'turing',1,15);
INSERT INTO "votes" VALUES(67,'turing',0,12);
INSERT INTO "votes" VALUES(68,'turing',0,23);
INSERT INTO "votes" VALUES(69,'turing',1,31);
INSERT INTO "votes" VALUES(70,'turing',0,25);
INSERT INTO "votes" VALUES(71,'turing',NULL,NULL);
INSERT INTO "votes" VALUES(72,'turing',0,18);
INSERT INTO "votes" VALUES(73,'closeness',1,35);
INSERT INTO "votes" VALUES(74,'closeness',1,33);
INSERT INTO "votes" VALUES(75,'closeness',1,18);
INSERT INTO "votes" VALUES(76,'closeness',1,37);
INSERT INTO "votes" VALUES(77,'closeness',0,34);
INSERT INTO "votes" VALUES(78,'closeness',1,23);
INSERT INTO "votes" VALUES(79,'closeness',1,34);
INSERT INTO "votes" VALUES(80,'closeness',0,23);
INSERT INTO "votes" VALUES(81,'closeness',1,39);
INSERT INTO "votes" VALUES(82,'closeness',0,37);
INSERT INTO "votes" VALUES(83,'closeness',0,18);
INSERT INTO "votes" VALUES(84,'closeness',1,29);
INSERT INTO "votes" VALUES(85,'closeness',0,28);
INSERT INTO "votes" VALUES(86,'closeness',0,23);
INSERT INTO "votes" VALUES(87,'closeness',1,37);
INSERT INTO "votes" VALUES(88,'closeness',0,33);
INSERT INTO "votes" VALUES(89,'closeness',1,35);
INSERT INTO "votes" VALUES(90,'closeness',0,18);
INSERT INTO "votes" VALUES(91,'relevance',1,39);
INSERT INTO "votes" VALUES(91,'expressiveness',1,39);
INSERT INTO "votes" VALUES(91,'concreteness',1,39);
INSERT INTO "votes" VALUES(92,'relevance',1,23);
INSERT INTO "votes" VALUES(92,'expressiveness',1,23);
INSERT INTO "votes" VALUES(92,'concreteness',1,23);
INSERT INTO "votes" VALUES(93,'relevance',0,35);
INSERT INTO "votes" VALUES(93,'expressiveness',0,35);
INSERT INTO "votes" VALUES(93,'concreteness',0,35);
INSERT INTO "votes" VALUES(94,'relevance',1,37);
INSERT INTO "votes" VALUES(94,'expressiveness',1,37);
INSERT INTO "votes" VALUES(94,'concreteness',1,37);
INSERT INTO "votes" VALUES(95,'relevance',1,29);
INSERT INTO "votes" VALUES(95,'expressiveness',1,29);
INSERT INTO "votes" VALUES(95,'concreteness',1,29);
INSERT INTO "votes" VALUES(96,'relevance',1,23);
INSERT INTO "votes" VALUES(96,'expressiveness',1,23);
INSERT INTO "votes" VALUES(96,'concreteness',1,23);
INSERT INTO "votes" VALUES(97,'relevance',1,33);
INSERT INTO "votes" VALUES(97,'expressiveness',1,33);
INSERT INTO "votes" VALUES(97,'concreteness',1,33);
INSERT INTO "votes" VALUES(98,'relevance',1,31);
INSERT INTO "votes" VALUES(98,'expressiveness',1,31);
INSERT INTO "votes" VALUES(98,'concreteness',1,31);
INSERT INTO "votes" VALUES(99,'relevance',0,18);
INSERT INTO "votes" VALUES(99,'expressiveness',0,18);
INSERT INTO "votes" VALUES(99,'concreteness',0,18);
INSERT INTO "votes" VALUES(100,'relevance',1,35);
INSERT INTO "votes" VALUES(100,'expressiveness',1,35);
INSERT INTO "votes" VALUES(100,'concreteness',1,35);
INSERT INTO "votes" VALUES(101,'relevance',1,37);
INSERT INTO "votes" VALUES(101,'expressiveness',1,37);
INSERT INTO "votes" VALUES(101,'concreteness',1,37);
INSERT INTO "votes" VALUES(102,'relevance',1,34);
INSERT INTO "votes" VALUES(102,'expressiveness',1,34);
INSERT INTO "votes" VALUES(102,'concreteness',1,34);
INSERT INTO "votes" VALUES(103,'relevance',1,29);
INSERT INTO "votes" VALUES(103,'expressiveness',1,29);
INSERT INTO "votes" VALUES(103,'concreteness',1,29);
INSERT INTO "votes" VALUES(104,'relevance',0,34);
INSERT INTO "votes" VALUES(104,'expressiveness',0,34);
INSERT INTO "votes" VALUES(104,'concreteness',0,34);
CREATE INDEX ix_sequences_dataset_id_split ON sequences (dataset_id, split);
CREATE INDEX ix_sequences_dataset_id_album ON sequences (dataset_id, album);
CREATE INDEX ix_sequence_photos_photo_id ON sequence_photos (photo_id);
CREATE INDEX ix_stories_sequence_id ON stories (sequence_id);
CREATE INDEX ix_stories_system_id_sequence_id ON stories (system_id, sequence_id);
CREATE INDEX ix_stories_system_id_album ON stories (system_id, album);
CREATE INDEX ix_items_reference_id ON items (reference_id);
CREATE INDEX ix_items_study_id ON items (study_id);
CREATE INDEX ix_candidates_story_id ON candidates (story_id);
CREATE INDEX ix_assignments_item_id ON assignments (item_id);
CREATE INDEX ix_votes_story_id ON votes (story_id);
CREATE INDEX ix_imported_stories_story_id ON imported_stories (story_id);
COMMIT;
