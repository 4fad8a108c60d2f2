CREATE TABLE public.alembic_version (
    version_num character varying(32) NOT NULL
);
CREATE TABLE public.annotators (
    id integer NOT NULL,
    study_id integer NOT NULL,
    pseudonym text NOT NULL,
    source text NOT NULL,
    identity text NOT NULL,
    details json NOT NULL,
    consented_at timestamp without time zone,
    exclusion text
);
CREATE SEQUENCE public.annotators_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.annotators_id_seq OWNED BY public.annotators.id;
CREATE TABLE public.assignments (
    id integer NOT NULL,
    token text NOT NULL,
    annotator_id integer NOT NULL,
    item_id integer NOT NULL,
    sequence_id integer NOT NULL,
    batch integer NOT NULL,
    "position" integer NOT NULL,
    rotation integer NOT NULL,
    lease_until timestamp without time zone NOT NULL,
    shown_at timestamp without time zone,
    answered_at timestamp without time zone,
    seconds double precision,
    comment text,
    passed boolean
);
CREATE SEQUENCE public.assignments_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.assignments_id_seq OWNED BY public.assignments.id;
CREATE TABLE public.audits (
    dataset_id integer NOT NULL,
    record json NOT NULL,
    created_at timestamp without time zone NOT NULL
);
CREATE TABLE public.candidates (
    item_id integer NOT NULL,
    place integer NOT NULL,
    story_id integer,
    damaged json
);
CREATE TABLE public.datasets (
    id integer NOT NULL,
    name text NOT NULL,
    fingerprint text NOT NULL,
    template boolean NOT NULL,
    created_at timestamp without time zone NOT NULL
);
CREATE SEQUENCE public.datasets_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.datasets_id_seq OWNED BY public.datasets.id;
CREATE TABLE public.imported_ratings (
    study_id integer NOT NULL,
    "position" integer NOT NULL,
    item text NOT NULL,
    annotator text NOT NULL,
    aspect text NOT NULL,
    excluded boolean NOT NULL,
    surplus boolean NOT NULL,
    system text NOT NULL,
    rating double precision NOT NULL
);
CREATE TABLE public.imported_scores (
    study_id integer NOT NULL,
    item text NOT NULL,
    system text NOT NULL,
    metric text NOT NULL,
    value double precision NOT NULL
);
CREATE TABLE public.imported_stories (
    study_id integer NOT NULL,
    item text NOT NULL,
    system text NOT NULL,
    story_id integer NOT NULL
);
CREATE TABLE public.imported_votes (
    study_id integer NOT NULL,
    "position" integer NOT NULL,
    item text NOT NULL,
    annotator text NOT NULL,
    aspect text NOT NULL,
    excluded boolean NOT NULL,
    surplus boolean NOT NULL,
    system_a text NOT NULL,
    system_b text NOT NULL,
    choice text NOT NULL,
    seconds double precision
);
CREATE TABLE public.items (
    id integer NOT NULL,
    study_id integer NOT NULL,
    sequence_id integer NOT NULL,
    reference_id integer,
    is_check boolean NOT NULL,
    quota integer NOT NULL,
    aligned boolean NOT NULL
);
CREATE SEQUENCE public.items_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.items_id_seq OWNED BY public.items.id;
CREATE TABLE public.photos (
    id integer NOT NULL,
    dataset_id integer NOT NULL,
    key text NOT NULL,
    source text,
    thumbnail text,
    caption text,
    problem text
);
CREATE SEQUENCE public.photos_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.photos_id_seq OWNED BY public.photos.id;
CREATE TABLE public.sequence_photos (
    sequence_id integer NOT NULL,
    "position" integer NOT NULL,
    photo_id integer NOT NULL
);
CREATE TABLE public.sequences (
    id integer NOT NULL,
    dataset_id integer NOT NULL,
    key text NOT NULL,
    album text NOT NULL,
    split text NOT NULL
);
CREATE SEQUENCE public.sequences_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.sequences_id_seq OWNED BY public.sequences.id;
CREATE TABLE public.server_settings (
    name text NOT NULL,
    value text NOT NULL
);
CREATE TABLE public.stories (
    id integer NOT NULL,
    system_id integer NOT NULL,
    sequence_id integer,
    album text NOT NULL,
    split text NOT NULL,
    key text,
    text text NOT NULL,
    sentences json,
    details json NOT NULL
);
CREATE SEQUENCE public.stories_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.stories_id_seq OWNED BY public.stories.id;
CREATE TABLE public.story_scores (
    story_id integer NOT NULL,
    metric text NOT NULL,
    signature text NOT NULL,
    value double precision NOT NULL
);
CREATE TABLE public.studies (
    id integer NOT NULL,
    name text NOT NULL,
    kind text NOT NULL,
    dataset_id integer,
    simulated boolean NOT NULL,
    design json NOT NULL,
    secret text NOT NULL,
    erased_annotators integer NOT NULL,
    created_at timestamp without time zone NOT NULL,
    closed_at timestamp without time zone
);
CREATE SEQUENCE public.studies_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.studies_id_seq OWNED BY public.studies.id;
CREATE TABLE public.system_scores (
    system_id integer NOT NULL,
    split text NOT NULL,
    metric text NOT NULL,
    signature text NOT NULL,
    value double precision NOT NULL,
    low double precision,
    high double precision,
    count integer NOT NULL,
    total integer NOT NULL,
    subset text NOT NULL
);
CREATE TABLE public.systems (
    id integer NOT NULL,
    dataset_id integer NOT NULL,
    name text NOT NULL,
    kind text NOT NULL,
    details json NOT NULL,
    created_at timestamp without time zone NOT NULL
);
CREATE SEQUENCE public.systems_id_seq
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public.systems_id_seq OWNED BY public.systems.id;
CREATE TABLE public.votes (
    assignment_id integer NOT NULL,
    aspect text NOT NULL,
    side integer,
    story_id integer
);
ALTER TABLE ONLY public.annotators ALTER COLUMN id SET DEFAULT nextval('public.annotators_id_seq'::regclass);
ALTER TABLE ONLY public.assignments ALTER COLUMN id SET DEFAULT nextval('public.assignments_id_seq'::regclass);
ALTER TABLE ONLY public.datasets ALTER COLUMN id SET DEFAULT nextval('public.datasets_id_seq'::regclass);
ALTER TABLE ONLY public.items ALTER COLUMN id SET DEFAULT nextval('public.items_id_seq'::regclass);
ALTER TABLE ONLY public.photos ALTER COLUMN id SET DEFAULT nextval('public.photos_id_seq'::regclass);
ALTER TABLE ONLY public.sequences ALTER COLUMN id SET DEFAULT nextval('public.sequences_id_seq'::regclass);
ALTER TABLE ONLY public.stories ALTER COLUMN id SET DEFAULT nextval('public.stories_id_seq'::regclass);
ALTER TABLE ONLY public.studies ALTER COLUMN id SET DEFAULT nextval('public.studies_id_seq'::regclass);
ALTER TABLE ONLY public.systems ALTER COLUMN id SET DEFAULT nextval('public.systems_id_seq'::regclass);
INSERT INTO public.alembic_version VALUES
	('0001');
INSERT INTO public.annotators VALUES
	(1, 1, 'simulated-001', 'simulated', 'simulated-001', '{}', '2025-01-01 00:00:07', NULL),
	(2, 1, 'simulated-002', 'simulated', 'simulated-002', '{}', '2025-01-01 00:01:03', NULL),
	(3, 1, 'simulated-003', 'simulated', 'simulated-003', '{}', '2025-01-01 00:01:59', NULL),
	(4, 1, 'simulated-004', 'simulated', 'simulated-004', '{}', '2025-01-01 00:02:55', NULL),
	(5, 1, 'simulated-005', 'simulated', 'simulated-005', '{}', '2025-01-01 00:03:51', NULL),
	(6, 1, 'simulated-006', 'simulated', 'simulated-006', '{}', '2025-01-01 00:04:47', NULL),
	(7, 1, 'simulated-007', 'simulated', 'simulated-007', '{}', '2025-01-01 00:05:43', NULL),
	(8, 1, 'simulated-008', 'simulated', 'simulated-008', '{}', '2025-01-01 00:06:39', NULL),
	(9, 1, 'simulated-009', 'simulated', 'simulated-009', '{}', '2025-01-01 00:07:35', NULL),
	(10, 2, 'simulated-001', 'simulated', 'simulated-001', '{}', '2025-01-01 00:08:45', NULL),
	(11, 2, 'simulated-002', 'simulated', 'simulated-002', '{}', '2025-01-01 00:09:41', NULL),
	(12, 2, 'simulated-003', 'simulated', 'simulated-003', '{}', '2025-01-01 00:10:37', NULL),
	(13, 3, 'simulated-001', 'simulated', 'simulated-001', '{}', '2025-01-01 00:11:47', NULL),
	(14, 3, 'simulated-002', 'simulated', 'simulated-002', '{}', '2025-01-01 00:12:43', NULL),
	(15, 3, 'simulated-003', 'simulated', 'simulated-003', '{}', '2025-01-01 00:13:39', NULL),
	(16, 4, 'pa2caddcbc5', 'personal', 'simulated-personal', '{}', '2025-01-01 00:18:19', NULL),
	(17, 4, 'pa1ecea2ea5', 'open', 'simulated-excluded', '{}', '2025-01-01 00:15:52', 'simulated'),
	(18, 4, 'pbb64f970ce', 'panel', 'simulated-PROLIFIC_PID', '{"STUDY_ID": "simulated-STUDY_ID", "SESSION_ID": "simulated-SESSION_ID"}', '2025-01-01 00:16:48', NULL),
	(19, 4, 'pd6048b9a13', 'open', 'simulated-open', '{}', '2025-01-01 00:17:30', NULL);
INSERT INTO public.assignments VALUES
	(1, 'e19fa53056bf2db7c54f38d9', 1, 11, 4, 1, 0, 1, '2025-01-01 00:30:07', '2025-01-01 00:00:07', '2025-01-01 00:00:14', 28.748, NULL, NULL),
	(2, '624e16ab875b60c0e1c4b133', 1, 9, 5, 1, 1, 0, '2025-01-01 00:30:14', '2025-01-01 00:00:14', '2025-01-01 00:00:21', 18.477, NULL, NULL),
	(3, '087ecb0da5c3c14422a3370c', 1, 13, 8, 1, 2, 0, '2025-01-01 00:30:21', '2025-01-01 00:00:21', '2025-01-01 00:00:28', 13.399, NULL, true),
	(4, '1f3340b7733f273d9346219f', 1, 2, 9, 1, 3, 0, '2025-01-01 00:30:28', '2025-01-01 00:00:28', '2025-01-01 00:00:35', 24.843, NULL, NULL),
	(5, '0e705e5030cad425b956d4f9', 1, 14, 6, 2, 0, 1, '2025-01-01 00:30:42', '2025-01-01 00:00:42', '2025-01-01 00:00:49', 26.332, NULL, true),
	(6, '50b1bb9a3457af3c815acd2b', 1, 4, 7, 2, 1, 1, '2025-01-01 00:30:49', '2025-01-01 00:00:49', '2025-01-01 00:00:56', 38.971, NULL, NULL),
	(7, 'cbbc2f4a1b9c4b942e57617a', 2, 10, 4, 1, 0, 0, '2025-01-01 00:31:03', '2025-01-01 00:01:03', '2025-01-01 00:01:10', 22.833, NULL, NULL),
	(8, 'fd416f3a813bea1d90f8bd05', 2, 8, 5, 1, 1, 1, '2025-01-01 00:31:10', '2025-01-01 00:01:10', '2025-01-01 00:01:17', 14.547, NULL, NULL),
	(9, '3ade81306a9a500f4f0be1ec', 2, 5, 7, 1, 2, 1, '2025-01-01 00:31:17', '2025-01-01 00:01:17', '2025-01-01 00:01:24', 27.311, NULL, NULL),
	(10, '6579c116dbf1aa77c0cc38ba', 2, 14, 6, 1, 3, 0, '2025-01-01 00:31:24', '2025-01-01 00:01:24', '2025-01-01 00:01:31', 37.261, NULL, true),
	(11, '669e0b293d44a66753e591d2', 2, 1, 9, 2, 0, 1, '2025-01-01 00:31:38', '2025-01-01 00:01:38', '2025-01-01 00:01:45', 29.452, NULL, NULL),
	(12, '4b163dd377c3a2e8aa0ada44', 2, 13, 8, 2, 1, 1, '2025-01-01 00:31:45', '2025-01-01 00:01:45', '2025-01-01 00:01:52', 18.913, NULL, true),
	(13, 'bffa16fbc4607ef65f7ecd50', 3, 7, 5, 1, 0, 0, '2025-01-01 00:31:59', '2025-01-01 00:01:59', '2025-01-01 00:02:06', 30.176, NULL, NULL),
	(14, 'fea2789c2acc2fccca0f68aa', 3, 14, 6, 1, 1, 0, '2025-01-01 00:32:06', '2025-01-01 00:02:06', '2025-01-01 00:02:13', 18.825, NULL, true),
	(15, '0a311848c5a61b53d0a3a876', 3, 3, 9, 1, 2, 1, '2025-01-01 00:32:13', '2025-01-01 00:02:13', '2025-01-01 00:02:20', 20.37, NULL, NULL),
	(16, '094941abb5b1ab9f8ed02c58', 3, 12, 4, 1, 3, 1, '2025-01-01 00:32:20', '2025-01-01 00:02:20', '2025-01-01 00:02:27', 19.562, NULL, NULL),
	(17, '15ffe43cff580e71e8657d7f', 3, 13, 8, 2, 0, 0, '2025-01-01 00:32:34', '2025-01-01 00:02:34', '2025-01-01 00:02:41', 14.45, NULL, true),
	(18, 'f887e19d291dd8548e112200', 3, 6, 7, 2, 1, 1, '2025-01-01 00:32:41', '2025-01-01 00:02:41', '2025-01-01 00:02:48', 31.745, NULL, NULL),
	(19, '05f8132fd47bdb32a754c96e', 4, 13, 8, 1, 0, 1, '2025-01-01 00:32:55', '2025-01-01 00:02:55', '2025-01-01 00:03:02', 25.842, NULL, true),
	(20, 'd70222bebbf9a9d4b48a288f', 4, 4, 7, 1, 1, 0, '2025-01-01 00:33:02', '2025-01-01 00:03:02', '2025-01-01 00:03:09', 19.527, NULL, NULL),
	(21, 'a368c89682db678c449bcc74', 4, 1, 9, 1, 2, 0, '2025-01-01 00:33:09', '2025-01-01 00:03:09', '2025-01-01 00:03:16', 22.424, NULL, NULL),
	(22, 'a2c08788c1e48fecab929301', 4, 10, 4, 1, 3, 1, '2025-01-01 00:33:16', '2025-01-01 00:03:16', '2025-01-01 00:03:23', 35.944, NULL, NULL),
	(23, '58fb0315821f8f22abd62078', 4, 14, 6, 2, 0, 1, '2025-01-01 00:33:30', '2025-01-01 00:03:30', '2025-01-01 00:03:37', 22.678, NULL, true),
	(24, '1ec9abc8bd5d18f22d15a27a', 4, 9, 5, 2, 1, 1, '2025-01-01 00:33:37', '2025-01-01 00:03:37', '2025-01-01 00:03:44', 52.112, NULL, NULL),
	(25, '566d2249b7347e186e060c62', 5, 2, 9, 1, 0, 1, '2025-01-01 00:33:51', '2025-01-01 00:03:51', '2025-01-01 00:03:58', 24.687, NULL, NULL),
	(26, '7666e54a17c0d6798f4b797b', 5, 11, 4, 1, 1, 0, '2025-01-01 00:33:58', '2025-01-01 00:03:58', '2025-01-01 00:04:05', 20.624, NULL, NULL),
	(27, '08cab243d6c4226444c0e6a6', 5, 14, 6, 1, 2, 0, '2025-01-01 00:34:05', '2025-01-01 00:04:05', '2025-01-01 00:04:12', 20.211, NULL, true),
	(28, 'a545733d475b989b5006fb47', 5, 7, 5, 1, 3, 1, '2025-01-01 00:34:12', '2025-01-01 00:04:12', '2025-01-01 00:04:19', 19.365, NULL, NULL),
	(29, '589ec3a6663923d0f43286c8', 5, 13, 8, 2, 0, 0, '2025-01-01 00:34:26', '2025-01-01 00:04:26', '2025-01-01 00:04:33', 31.646, NULL, true),
	(30, '872a6304f21b975e5680d43e', 5, 6, 7, 2, 1, 0, '2025-01-01 00:34:33', '2025-01-01 00:04:33', '2025-01-01 00:04:40', 41.269, NULL, NULL),
	(31, '057943a2aa03dde648518924', 6, 3, 9, 1, 0, 0, '2025-01-01 00:34:47', '2025-01-01 00:04:47', '2025-01-01 00:04:54', 25.767, NULL, NULL),
	(32, 'b813ab95a794625f51fe69fe', 6, 14, 6, 1, 1, 1, '2025-01-01 00:34:54', '2025-01-01 00:04:54', '2025-01-01 00:05:01', 24.523, NULL, true),
	(33, 'bdfc369347d27641c81daa6e', 6, 8, 5, 1, 2, 0, '2025-01-01 00:35:01', '2025-01-01 00:05:01', '2025-01-01 00:05:08', 19.477, NULL, NULL),
	(34, '4b735add19030b11f4dcbe66', 6, 12, 4, 1, 3, 0, '2025-01-01 00:35:08', '2025-01-01 00:05:08', '2025-01-01 00:05:15', 29.103, NULL, NULL),
	(35, '178e924f581e037296b6ba58', 6, 13, 8, 2, 0, 1, '2025-01-01 00:35:22', '2025-01-01 00:05:22', '2025-01-01 00:05:29', 13.405, NULL, true),
	(36, '738799c8441a8dae79dfca94', 6, 5, 7, 2, 1, 0, '2025-01-01 00:35:29', '2025-01-01 00:05:29', '2025-01-01 00:05:36', 34.282, NULL, NULL),
	(37, '297df2e13d69744ba8568a6b', 7, 14, 6, 1, 0, 1, '2025-01-01 00:35:43', '2025-01-01 00:05:43', '2025-01-01 00:05:50', 23.647, NULL, true),
	(38, '125f9c995923105371f022ce', 7, 12, 4, 1, 1, 1, '2025-01-01 00:35:50', '2025-01-01 00:05:50', '2025-01-01 00:05:57', 31.922, NULL, NULL),
	(39, '6f66791743b7b7141948414f', 7, 8, 5, 1, 2, 1, '2025-01-01 00:35:57', '2025-01-01 00:05:57', '2025-01-01 00:06:04', 24.208, NULL, NULL),
	(40, 'd7f1f5db5c4e8ba6856ce29b', 7, 5, 7, 1, 3, 1, '2025-01-01 00:36:04', '2025-01-01 00:06:04', '2025-01-01 00:06:11', 16.899, NULL, NULL),
	(41, '4fe49f901953a7e949736328', 7, 13, 8, 2, 0, 0, '2025-01-01 00:36:18', '2025-01-01 00:06:18', '2025-01-01 00:06:25', 34.052, NULL, true),
	(42, '7ec2ecb93c42edb5307fcdc4', 7, 3, 9, 2, 1, 0, '2025-01-01 00:36:25', '2025-01-01 00:06:25', '2025-01-01 00:06:32', 43.481, NULL, NULL),
	(43, 'd9ad52329df6a806be30cc2c', 8, 14, 6, 1, 0, 0, '2025-01-01 00:36:39', '2025-01-01 00:06:39', '2025-01-01 00:06:46', 44.547, NULL, true),
	(44, '02496d7db7e2c12c63e56600', 8, 11, 4, 1, 1, 0, '2025-01-01 00:36:46', '2025-01-01 00:06:46', '2025-01-01 00:06:53', 33.695, NULL, NULL),
	(45, '1cd4f987759f54f0b8d64d5a', 8, 9, 5, 1, 2, 1, '2025-01-01 00:36:53', '2025-01-01 00:06:53', '2025-01-01 00:07:00', 30.221, NULL, NULL),
	(46, '18d53241693b2ff56b0cc20c', 8, 2, 9, 1, 3, 1, '2025-01-01 00:37:00', '2025-01-01 00:07:00', '2025-01-01 00:07:07', 31.009, NULL, NULL),
	(47, '8c91eb22164cabc6c8d97c09', 8, 6, 7, 2, 0, 1, '2025-01-01 00:37:14', '2025-01-01 00:07:14', '2025-01-01 00:07:21', 31.394, NULL, NULL),
	(48, '487ae081c667d79c998570db', 8, 13, 8, 2, 1, 1, '2025-01-01 00:37:21', '2025-01-01 00:07:21', '2025-01-01 00:07:28', 18.506, NULL, true),
	(49, 'debb9337f6ba39526e43afe9', 9, 10, 4, 1, 0, 0, '2025-01-01 00:37:35', '2025-01-01 00:07:35', '2025-01-01 00:07:42', 0.878, NULL, NULL),
	(50, 'e3c643847749659604db95ff', 9, 1, 9, 1, 1, 0, '2025-01-01 00:37:42', '2025-01-01 00:07:42', '2025-01-01 00:07:49', 2.414, NULL, NULL),
	(51, '67dcd6521270a8bbd223912a', 9, 13, 8, 1, 2, 0, '2025-01-01 00:37:49', '2025-01-01 00:07:49', '2025-01-01 00:07:56', 2.047, NULL, false),
	(52, '71ad90043f211482b61e3d23', 9, 4, 7, 1, 3, 1, '2025-01-01 00:37:56', '2025-01-01 00:07:56', '2025-01-01 00:08:03', 2.053, NULL, NULL),
	(53, 'eba691c6ad51770abb9b4c1b', 9, 7, 5, 2, 0, 1, '2025-01-01 00:38:10', '2025-01-01 00:08:10', '2025-01-01 00:08:17', 2.467, NULL, NULL),
	(54, '92451a255a7dc1046b84a31a', 9, 14, 6, 2, 1, 0, '2025-01-01 00:38:17', '2025-01-01 00:08:17', '2025-01-01 00:08:24', 0.93, NULL, false),
	(55, 'ee36a4ce310cf073e664ed8d', 10, 17, 5, 1, 0, 1, '2025-01-01 00:38:45', '2025-01-01 00:08:45', '2025-01-01 00:08:52', 29.103, NULL, NULL),
	(56, '162cf69a8337f74e030d3375', 10, 15, 9, 1, 1, 1, '2025-01-01 00:38:52', '2025-01-01 00:08:52', '2025-01-01 00:08:59', 31.432, NULL, NULL),
	(57, '82fdb8f206c3c8ccfc9bbd53', 10, 20, 6, 1, 2, 1, '2025-01-01 00:38:59', '2025-01-01 00:08:59', '2025-01-01 00:09:06', 25.199, NULL, true),
	(58, '0e8a53f864938b025f94dca6', 10, 16, 7, 1, 3, 1, '2025-01-01 00:39:06', '2025-01-01 00:09:06', '2025-01-01 00:09:13', 24.843, NULL, NULL),
	(59, 'ba03fb39328209a1cf03599f', 10, 18, 4, 2, 0, 1, '2025-01-01 00:39:20', '2025-01-01 00:09:20', '2025-01-01 00:09:27', 29.037, NULL, NULL),
	(60, '244c278bf354c32fa50588f0', 10, 19, 8, 2, 1, 1, '2025-01-01 00:39:27', '2025-01-01 00:09:27', '2025-01-01 00:09:34', 24.552, NULL, true),
	(61, '0fd6498cf200a377a0c07cb0', 11, 18, 4, 1, 0, 0, '2025-01-01 00:39:41', '2025-01-01 00:09:41', '2025-01-01 00:09:48', 22.833, NULL, NULL),
	(62, '5d58e349e885b9ec539cb10a', 11, 19, 8, 1, 1, 0, '2025-01-01 00:39:48', '2025-01-01 00:09:48', '2025-01-01 00:09:55', 24.054, NULL, true),
	(63, '462ed38f8a501ee5b44c6db8', 11, 15, 9, 1, 2, 0, '2025-01-01 00:39:55', '2025-01-01 00:09:55', '2025-01-01 00:10:02', 19.008, NULL, NULL),
	(64, '086e090eda1f529b8ec59b79', 11, 16, 7, 1, 3, 0, '2025-01-01 00:40:02', '2025-01-01 00:10:02', '2025-01-01 00:10:09', 13.835, NULL, NULL),
	(65, 'e454ca3b8e00ed4cd4a6d85f', 11, 20, 6, 2, 0, 0, '2025-01-01 00:40:16', '2025-01-01 00:10:16', '2025-01-01 00:10:23', 37.943, NULL, true),
	(66, '9a8255bd8d9c8ee33948340f', 11, 17, 5, 2, 1, 0, '2025-01-01 00:40:23', '2025-01-01 00:10:23', '2025-01-01 00:10:30', 23.323, NULL, NULL),
	(67, '5cb5428b9b18986729bd7e2e', 12, 18, 4, 1, 0, 0, '2025-01-01 00:40:37', '2025-01-01 00:10:37', '2025-01-01 00:10:44', 22.964, NULL, NULL),
	(68, 'b863f858610bae1bd1e2f21a', 12, 19, 8, 1, 1, 0, '2025-01-01 00:40:44', '2025-01-01 00:10:44', '2025-01-01 00:10:51', 32.163, NULL, true),
	(69, 'bedce37f927d41bc4ef7aa5e', 12, 16, 7, 1, 2, 1, '2025-01-01 00:40:51', '2025-01-01 00:10:51', '2025-01-01 00:10:58', 35.3, NULL, NULL),
	(70, 'e04cef1cc010e46ccd927f57', 12, 15, 9, 1, 3, 0, '2025-01-01 00:40:58', '2025-01-01 00:10:58', '2025-01-01 00:11:05', 33.878, NULL, NULL),
	(71, '66f2a737dddc69b6af7e9f71', 12, 17, 5, 2, 0, 1, '2025-01-01 00:41:12', '2025-01-01 00:11:12', '2025-01-01 00:11:19', 19.446, NULL, NULL),
	(72, 'b57537b816201660349bd4a5', 12, 20, 6, 2, 1, 0, '2025-01-01 00:41:19', '2025-01-01 00:11:19', '2025-01-01 00:11:26', 43.765, NULL, true),
	(73, 'bda275fe85d53e0071ec7823', 13, 23, 5, 1, 0, 1, '2025-01-01 00:41:47', '2025-01-01 00:11:47', '2025-01-01 00:11:54', 29.103, NULL, NULL),
	(74, 'f01614de3158a6d32ee16d5a', 13, 21, 9, 1, 1, 1, '2025-01-01 00:41:54', '2025-01-01 00:11:54', '2025-01-01 00:12:01', 31.432, NULL, NULL),
	(75, '848c87e6981b68f056371511', 13, 26, 6, 1, 2, 1, '2025-01-01 00:42:01', '2025-01-01 00:12:01', '2025-01-01 00:12:08', 25.199, NULL, true),
	(76, 'e38ff234b092034ffc6dac9c', 13, 22, 7, 1, 3, 1, '2025-01-01 00:42:08', '2025-01-01 00:12:08', '2025-01-01 00:12:15', 24.843, NULL, NULL),
	(77, '732c8b17ff78fbbbe0b60c78', 13, 24, 4, 2, 0, 1, '2025-01-01 00:42:22', '2025-01-01 00:12:22', '2025-01-01 00:12:29', 29.037, NULL, NULL),
	(78, '6ef2215190f58e239610b9a8', 13, 25, 8, 2, 1, 1, '2025-01-01 00:42:29', '2025-01-01 00:12:29', '2025-01-01 00:12:36', 24.552, NULL, true),
	(79, '3fbe1dcab13726b791c51488', 14, 24, 4, 1, 0, 0, '2025-01-01 00:42:43', '2025-01-01 00:12:43', '2025-01-01 00:12:50', 22.833, NULL, NULL),
	(80, '8130f88f806a9e2c59de9912', 14, 25, 8, 1, 1, 0, '2025-01-01 00:42:50', '2025-01-01 00:12:50', '2025-01-01 00:12:57', 24.054, NULL, true),
	(81, '9312743b268974faa34ac389', 14, 21, 9, 1, 2, 0, '2025-01-01 00:42:57', '2025-01-01 00:12:57', '2025-01-01 00:13:04', 19.008, NULL, NULL),
	(82, 'ea96c03d47d63fd2ee95ccc7', 14, 22, 7, 1, 3, 0, '2025-01-01 00:43:04', '2025-01-01 00:13:04', '2025-01-01 00:13:11', 13.835, NULL, NULL),
	(83, 'd8fa4b6e75e8b033ff4b8471', 14, 26, 6, 2, 0, 0, '2025-01-01 00:43:18', '2025-01-01 00:13:18', '2025-01-01 00:13:25', 37.943, NULL, true),
	(84, 'a743694345cbff2f37f9fe49', 14, 23, 5, 2, 1, 0, '2025-01-01 00:43:25', '2025-01-01 00:13:25', '2025-01-01 00:13:32', 23.323, NULL, NULL),
	(85, '630b268f96fdbb188292c569', 15, 24, 4, 1, 0, 0, '2025-01-01 00:43:39', '2025-01-01 00:13:39', '2025-01-01 00:13:46', 22.964, NULL, NULL),
	(86, '78e68cd60f7a14cba9893a4b', 15, 25, 8, 1, 1, 0, '2025-01-01 00:43:46', '2025-01-01 00:13:46', '2025-01-01 00:13:53', 32.163, NULL, true),
	(87, '537fd0ed5847fa5d78485851', 15, 22, 7, 1, 2, 1, '2025-01-01 00:43:53', '2025-01-01 00:13:53', '2025-01-01 00:14:00', 35.3, NULL, NULL),
	(88, 'd854f18329301c2c66f6bdc5', 15, 21, 9, 1, 3, 0, '2025-01-01 00:44:00', '2025-01-01 00:14:00', '2025-01-01 00:14:07', 33.878, NULL, NULL),
	(89, '62f4bfb77222f22ee54e47f4', 15, 23, 5, 2, 0, 1, '2025-01-01 00:44:14', '2025-01-01 00:14:14', '2025-01-01 00:14:21', 19.446, NULL, NULL),
	(90, '0f9b01b0ad310cc4efc1e508', 15, 26, 6, 2, 1, 0, '2025-01-01 00:44:21', '2025-01-01 00:14:21', '2025-01-01 00:14:28', 43.765, NULL, true),
	(91, 'b20262326690d4203f070512', 17, 27, 9, 1, 0, 0, '2025-01-01 00:45:52', '2025-01-01 00:15:52', '2025-01-01 00:15:59', 7, NULL, NULL),
	(92, 'beec348ce081185861488999', 17, 31, 8, 1, 1, 1, '2025-01-01 00:45:59', '2025-01-01 00:15:59', '2025-01-01 00:16:06', 7, NULL, true),
	(93, '0dcff71907cc1468a9c185d8', 17, 29, 5, 1, 2, 0, '2025-01-01 00:46:06', '2025-01-01 00:16:06', '2025-01-01 00:16:13', 7, NULL, NULL),
	(94, 'd0810bfe40a02a36d96746ab', 17, 28, 7, 1, 3, 1, '2025-01-01 00:46:13', '2025-01-01 00:16:13', '2025-01-01 00:16:20', 7, NULL, NULL),
	(95, '1c81dc05e78567f281b0daac', 18, 29, 5, 1, 0, 0, '2025-01-01 00:46:48', '2025-01-01 00:16:48', '2025-01-01 00:16:55', 7, NULL, NULL),
	(96, 'd802b20941ab8157b4ab2ec4', 18, 31, 8, 1, 1, 1, '2025-01-01 00:46:55', '2025-01-01 00:16:55', '2025-01-01 00:17:02', 7, NULL, true),
	(97, '969efb2fcf44ef621b434be3', 18, 27, 9, 1, 2, 1, '2025-01-01 00:47:02', '2025-01-01 00:17:02', '2025-01-01 00:17:09', 7, NULL, NULL),
	(98, '590c1c6ac4c14738ff632b7d', 18, 28, 7, 1, 3, 0, '2025-01-01 00:47:09', '2025-01-01 00:17:09', '2025-01-01 00:17:16', 7, NULL, NULL),
	(99, 'dbce930afe649eb28f0172e5', 19, 32, 6, 1, 0, 0, '2025-01-01 00:47:30', '2025-01-01 00:17:30', '2025-01-01 00:17:37', 7, NULL, true),
	(100, 'a65eeaf652ec1eb079386431', 19, 29, 5, 1, 1, 1, '2025-01-01 00:47:37', '2025-01-01 00:17:37', '2025-01-01 00:17:44', 7, NULL, NULL),
	(101, '2f6d1d9eb067c1cf5bea6219', 19, 28, 7, 1, 2, 1, '2025-01-01 00:47:44', '2025-01-01 00:17:44', '2025-01-01 00:17:51', 7, NULL, NULL),
	(102, 'acd6b4ea86f478cb6d896c50', 19, 30, 4, 1, 3, 0, '2025-01-01 00:47:51', '2025-01-01 00:17:51', '2025-01-01 00:17:58', 7, NULL, NULL),
	(103, 'dfa89cda6ade1d9aad1c8aa1', 16, 29, 5, 1, 0, 0, '2025-01-01 00:48:19', '2025-01-01 00:18:19', '2025-01-01 00:18:26', 7, 'Simulated: it''s 100% "naïve";
=1+1', NULL),
	(104, '0bbefad206e9f3049a8c84a8', 16, 30, 4, 1, 1, 1, '2025-01-01 00:48:26', '2025-01-01 00:18:26', '2025-01-01 00:18:33', 7, NULL, NULL),
	(105, '582fb2f31ca18be37a77bf97', 16, 27, 9, 1, 2, 0, '2025-01-01 00:48:33', '2025-01-01 00:18:33', NULL, NULL, NULL, NULL),
	(106, '15308f3ce44da407f09e1b01', 16, 31, 8, 1, 3, 0, '2025-01-01 00:48:33', NULL, NULL, NULL, NULL, NULL);
INSERT INTO public.audits VALUES
	(1, '{"format": 1, "signature": "vist|tok:vist|meteor:hter|refs:2|held-out:first|v:1", "count": 6, "metrics": ["bleu4", "rouge_l", "cider"], "rows": [{"name": "human", "label": "Template stories", "count": 6, "scores": {"bleu4": 51.14724865691901, "rouge_l": 58.06987124179853, "cider": 273.0167251989273}, "intervals": {"bleu4": [32.38704548967124, 67.00770324477418], "rouge_l": [47.98872979619717, 68.06620325653451], "cider": [180.30806128179472, 364.86409408970604]}}, {"name": "shuffled", "label": "Sentences shuffled", "count": 6, "scores": {"bleu4": 49.280000527759626, "rouge_l": 47.18659883309434, "cider": 265.2915662580081}, "intervals": {"bleu4": [30.23158558792023, 64.40893412199999], "rouge_l": [39.834676304348356, 54.058656262193175], "cider": [174.86226424555738, 354.00211803696567]}}, {"name": "repeated", "label": "One sentence repeated", "count": 6, "scores": {"bleu4": 15.557400980964811, "rouge_l": 38.513070843640726, "cider": 42.27268592406638}, "intervals": {"bleu4": [0.0008604182438222892, 25.336982237631783], "rouge_l": [32.04604183907215, 45.44355900777572], "cider": [25.459887638950047, 61.750930628771854]}}, {"name": "other_album", "label": "Another album''s story", "count": 6, "scores": {"bleu4": 12.352215095438778, "rouge_l": 36.351094929884795, "cider": 14.354970813010516}, "intervals": {"bleu4": [1.1156934201264714e-07, 21.404071897771814], "rouge_l": [29.526960649849894, 44.51523605732654], "cider": [2.7819617296543555, 28.842972837296283]}}, {"name": "nonsense", "label": "One nonsense story", "count": 6, "scores": {"bleu4": 18.03776032504901, "rouge_l": 42.822879911470686, "cider": 72.4708754488439}, "intervals": {"bleu4": [11.205244537903132, 29.599842418216777], "rouge_l": [36.19753757357687, 49.61251504592536], "cider": [16.53598486745165, 128.40576603023612]}}], "nonsense": {"bleu4": "our trip to the blue bus to the waves . the beach . the ice cream was delicious brought us all to little wind pushed a little boat across . we looked", "rouge_l": "we trip a to the blue the began with wind pushed a little . there we chocolate in the cabin waves . we looked the ice cream was a . we", "cider": "the beach . the cabin hot chocolate in the our trip to the lake . the ice cream all a blue car ride . there was hot began with a"}, "fooled": {"bleu4": [], "rouge_l": [], "cider": []}, "seed": 0, "notes": [], "split": "test", "template": true}', '2026-12-26 11:09:08.880722');
INSERT INTO public.candidates VALUES
	(1, 0, 33, NULL),
	(1, 1, 39, NULL),
	(2, 0, 33, NULL),
	(2, 1, 45, NULL),
	(3, 0, 39, NULL),
	(3, 1, 45, NULL),
	(4, 0, 37, NULL),
	(4, 1, 31, NULL),
	(5, 0, 43, NULL),
	(5, 1, 31, NULL),
	(6, 0, 43, NULL),
	(6, 1, 37, NULL),
	(7, 0, 35, NULL),
	(7, 1, 29, NULL),
	(8, 0, 41, NULL),
	(8, 1, 29, NULL),
	(9, 0, 41, NULL),
	(9, 1, 35, NULL),
	(10, 0, 28, NULL),
	(10, 1, 34, NULL),
	(11, 0, 28, NULL),
	(11, 1, 40, NULL),
	(12, 0, 34, NULL),
	(12, 1, 40, NULL),
	(13, 0, 23, NULL),
	(13, 1, NULL, '["cabin with with with was roof Our the yellow.", "Our a a a flew to.", "snowy car the car a a a trip."]'),
	(14, 0, 18, NULL),
	(14, 1, NULL, '["had we purple purple purple Last snowy was.", "In roof A A A As.", "trip a Our with balloon balloon balloon to Our Our hills."]'),
	(15, 0, 25, NULL),
	(15, 1, 33, NULL),
	(16, 0, 31, NULL),
	(16, 1, 19, NULL),
	(17, 0, 29, NULL),
	(17, 1, 15, NULL),
	(18, 0, 12, NULL),
	(18, 1, 28, NULL),
	(19, 0, 23, NULL),
	(19, 1, NULL, '["a by A our our our the snowy in.", "the hot hot hot We with.", "we A cabin in all all all cabin."]'),
	(20, 0, 18, NULL),
	(20, 1, NULL, '["had we purple purple purple Last snowy was.", "In roof A A A As.", "trip a Our with balloon balloon balloon to Our Our hills."]'),
	(21, 0, 33, NULL),
	(21, 1, 39, NULL),
	(22, 0, 37, NULL),
	(22, 1, 31, NULL),
	(23, 0, 35, NULL),
	(23, 1, 29, NULL),
	(24, 0, 28, NULL),
	(24, 1, 34, NULL),
	(25, 0, 23, NULL),
	(25, 1, NULL, '["a by A our our our the snowy in.", "the hot hot hot We with.", "we A cabin in all all all cabin."]'),
	(26, 0, 18, NULL),
	(26, 1, NULL, '["had we purple purple purple Last snowy was.", "In roof A A A As.", "trip a Our with balloon balloon balloon to Our Our hills."]'),
	(27, 0, 33, NULL),
	(27, 1, 39, NULL),
	(28, 0, 37, NULL),
	(28, 1, 31, NULL),
	(29, 0, 35, NULL),
	(29, 1, 29, NULL),
	(30, 0, 28, NULL),
	(30, 1, 34, NULL),
	(31, 0, 23, NULL),
	(31, 1, NULL, '["a by A our our our the snowy in.", "the hot hot hot We with.", "we A cabin in all all all cabin."]'),
	(32, 0, 18, NULL),
	(32, 1, NULL, '["had we purple purple purple Last snowy was.", "In roof A A A As.", "trip a Our with balloon balloon balloon to Our Our hills."]');
INSERT INTO public.datasets VALUES
	(1, 'drawn', '3a35268a51b12ff7d59bc75ea8c66896', true, '2026-12-26 11:08:56.229776');
INSERT INTO public.imported_ratings VALUES
	(6, 0, 'test-01', 'annotator-1', 'simulated', false, false, 'echo', 5),
	(6, 1, 'test-01', 'annotator-2', 'simulated', false, false, 'echo', 2),
	(6, 2, 'test-01', 'annotator-1', 'simulated', false, false, 'terse', 3),
	(6, 3, 'test-01', 'annotator-2', 'simulated', false, false, 'terse', 2),
	(6, 4, 'test-02', 'annotator-1', 'simulated', false, false, 'echo', 1),
	(6, 5, 'test-02', 'annotator-2', 'simulated', false, false, 'echo', 5),
	(6, 6, 'test-02', 'annotator-1', 'simulated', false, false, 'terse', 3),
	(6, 7, 'test-02', 'annotator-2', 'simulated', false, false, 'terse', 5),
	(6, 8, 'test-03', 'annotator-1', 'simulated', false, false, 'echo', 5),
	(6, 9, 'test-03', 'annotator-2', 'simulated', false, false, 'echo', 2),
	(6, 10, 'test-03', 'annotator-1', 'simulated', false, false, 'terse', 3),
	(6, 11, 'test-03', 'annotator-2', 'simulated', false, false, 'terse', 1),
	(6, 12, 'test-04', 'annotator-1', 'simulated', false, false, 'echo', 1),
	(6, 13, 'test-04', 'annotator-2', 'simulated', false, false, 'echo', 3),
	(6, 14, 'test-04', 'annotator-1', 'simulated', false, false, 'terse', 4),
	(6, 15, 'test-04', 'annotator-2', 'simulated', false, false, 'terse', 5),
	(6, 16, 'test-05', 'annotator-1', 'simulated', false, false, 'echo', 1),
	(6, 17, 'test-05', 'annotator-2', 'simulated', false, false, 'echo', 3),
	(6, 18, 'test-05', 'annotator-1', 'simulated', false, false, 'terse', 4),
	(6, 19, 'test-05', 'annotator-2', 'simulated', false, false, 'terse', 3),
	(6, 20, 'test-06', 'annotator-1', 'simulated', false, false, 'echo', 5),
	(6, 21, 'test-06', 'annotator-2', 'simulated', false, false, 'echo', 2),
	(6, 22, 'test-06', 'annotator-1', 'simulated', false, false, 'terse', 5),
	(6, 23, 'test-06', 'annotator-2', 'simulated', false, false, 'terse', 4);
INSERT INTO public.imported_scores VALUES
	(6, 'test-01', 'echo', 'random', 0.443),
	(6, 'test-01', 'terse', 'random', 0.521),
	(6, 'test-02', 'echo', 'random', 0.062),
	(6, 'test-02', 'terse', 'random', 0.918),
	(6, 'test-03', 'echo', 'random', 0.916),
	(6, 'test-03', 'terse', 'random', 0.093),
	(6, 'test-04', 'echo', 'random', 0.84),
	(6, 'test-04', 'terse', 'random', 0.71),
	(6, 'test-05', 'echo', 'random', 0.785),
	(6, 'test-05', 'terse', 'random', 0.625),
	(6, 'test-06', 'echo', 'random', 0.612),
	(6, 'test-06', 'terse', 'random', 0.828);
INSERT INTO public.imported_stories VALUES
	(5, 'test-01', 'echo', 28),
	(5, 'test-01', 'terse', 34),
	(5, 'test-02', 'echo', 29),
	(5, 'test-02', 'terse', 35),
	(5, 'test-03', 'echo', 30),
	(5, 'test-03', 'terse', 36),
	(5, 'test-04', 'echo', 31),
	(5, 'test-04', 'terse', 37),
	(5, 'test-05', 'echo', 32),
	(5, 'test-05', 'terse', 38),
	(5, 'test-06', 'echo', 33),
	(5, 'test-06', 'terse', 39);
INSERT INTO public.imported_votes VALUES
	(5, 0, 'test-01', 'annotator-1', 'simulated', false, false, 'echo', 'terse', 'a', NULL),
	(5, 1, 'test-01', 'annotator-2', 'simulated', false, false, 'echo', 'terse', 'a', NULL),
	(5, 2, 'test-02', 'annotator-1', 'simulated', false, false, 'echo', 'terse', 'a', NULL),
	(5, 3, 'test-02', 'annotator-2', 'simulated', false, false, 'echo', 'terse', 'a', NULL),
	(5, 4, 'test-03', 'annotator-1', 'simulated', false, false, 'echo', 'terse', 'b', NULL),
	(5, 5, 'test-03', 'annotator-2', 'simulated', false, false, 'echo', 'terse', 'a', NULL),
	(5, 6, 'test-04', 'annotator-1', 'simulated', false, false, 'echo', 'terse', 'a', NULL),
	(5, 7, 'test-04', 'annotator-2', 'simulated', false, false, 'echo', 'terse', 'a', NULL),
	(5, 8, 'test-05', 'annotator-1', 'simulated', false, false, 'echo', 'terse', 'a', NULL),
	(5, 9, 'test-05', 'annotator-2', 'simulated', false, false, 'echo', 'terse', 'a', NULL),
	(5, 10, 'test-06', 'annotator-1', 'simulated', false, false, 'echo', 'terse', 'b', NULL),
	(5, 11, 'test-06', 'annotator-2', 'simulated', false, false, 'echo', 'terse', 'a', NULL);
INSERT INTO public.items VALUES
	(1, 1, 9, NULL, false, 3, true),
	(2, 1, 9, NULL, false, 3, true),
	(3, 1, 9, NULL, false, 3, true),
	(4, 1, 7, NULL, false, 3, true),
	(5, 1, 7, NULL, false, 3, true),
	(6, 1, 7, NULL, false, 3, true),
	(7, 1, 5, NULL, false, 3, true),
	(8, 1, 5, NULL, false, 3, true),
	(9, 1, 5, NULL, false, 3, true),
	(10, 1, 4, NULL, false, 3, true),
	(11, 1, 4, NULL, false, 3, true),
	(12, 1, 4, NULL, false, 3, true),
	(13, 1, 8, NULL, true, 0, true),
	(14, 1, 6, NULL, true, 0, true),
	(15, 2, 9, NULL, false, 3, true),
	(16, 2, 7, NULL, false, 3, true),
	(17, 2, 5, NULL, false, 3, true),
	(18, 2, 4, NULL, false, 3, true),
	(19, 2, 8, NULL, true, 0, true),
	(20, 2, 6, NULL, true, 0, true),
	(21, 3, 9, 25, false, 3, true),
	(22, 3, 7, 19, false, 3, true),
	(23, 3, 5, 15, false, 3, true),
	(24, 3, 4, 12, false, 3, true),
	(25, 3, 8, 22, true, 0, true),
	(26, 3, 6, 16, true, 0, true),
	(27, 4, 9, NULL, false, 3, true),
	(28, 4, 7, NULL, false, 3, true),
	(29, 4, 5, NULL, false, 3, true),
	(30, 4, 4, NULL, false, 3, true),
	(31, 4, 8, NULL, true, 0, true),
	(32, 4, 6, NULL, true, 0, true);
INSERT INTO public.photos VALUES
	(1, 1, 'pictures/train-01-1.jpg', NULL, NULL, 'A drawing of a blue train.', 'No file was found.'),
	(2, 1, 'pictures/train-01-2.jpg', NULL, NULL, 'A drawing of a purple ice cream cart.', 'No file was found.'),
	(3, 1, 'pictures/train-01-3.jpg', NULL, NULL, 'A drawing of a blue and white lighthouse.', 'No file was found.'),
	(4, 1, 'pictures/train-02-1.jpg', NULL, NULL, 'A drawing of a yellow car.', 'No file was found.'),
	(5, 1, 'pictures/train-02-2.jpg', NULL, NULL, 'A drawing of a dog with a red ball.', 'No file was found.'),
	(6, 1, 'pictures/train-02-3.jpg', NULL, NULL, 'A drawing of a duck and two ducklings.', 'No file was found.'),
	(7, 1, 'pictures/val-01-1.jpg', NULL, NULL, 'A drawing of a yellow train.', 'No file was found.'),
	(8, 1, 'pictures/val-01-2.jpg', NULL, NULL, 'A drawing of a purple kite.', 'No file was found.'),
	(9, 1, 'pictures/val-01-3.jpg', NULL, NULL, 'A drawing of a red and white lighthouse.', 'No file was found.'),
	(10, 1, 'pictures/test-01-1.jpg', 'drawn/pictures/test-01-1.jpg', '7a4a855cc7353c7530f22f0da8ff949e.jpg', 'A drawing of a blue car.', NULL),
	(11, 1, 'pictures/test-01-2.jpg', 'drawn/pictures/test-01-2.jpg', 'b22d755df6993acc6c605a2bca2ee42b.jpg', 'A drawing of a yellow sailing boat.', NULL),
	(12, 1, 'pictures/test-01-3.jpg', 'drawn/pictures/test-01-3.jpg', '514444e0570f659796aa315ebd5ef061.jpg', 'A drawing of a blue ice cream cart.', NULL),
	(13, 1, 'pictures/test-02-1.jpg', 'drawn/pictures/test-02-1.jpg', 'f6e1d7a7cad08b451da623dad24caaae.jpg', 'A drawing of a blue bus.', NULL),
	(14, 1, 'pictures/test-02-2.jpg', 'drawn/pictures/test-02-2.jpg', 'e4ec349fc1b4a0571fa54783bfc85d1c.jpg', 'A drawing of a log cabin with a red roof.', NULL),
	(15, 1, 'pictures/test-02-3.jpg', 'drawn/pictures/test-02-3.jpg', '4cea017b2d06dfa44f506bf188e1c374.jpg', 'A drawing of a duck and two ducklings.', NULL),
	(16, 1, 'pictures/test-03-1.jpg', 'drawn/pictures/test-03-1.jpg', '14d97c7c7737b9ae335ef8f57a24336c.jpg', 'A drawing of a purple bus.', NULL),
	(17, 1, 'pictures/test-03-2.jpg', 'drawn/pictures/test-03-2.jpg', '1d4dda3dfa3f9d4ae456fb368feac4aa.jpg', 'A drawing of a log cabin with a purple roof.', NULL),
	(18, 1, 'pictures/test-03-3.jpg', 'drawn/pictures/test-03-3.jpg', '18fa52d06f18b45000f22ba9a47e4e95.jpg', 'A drawing of a yellow kite.', NULL),
	(19, 1, 'pictures/test-04-1.jpg', 'drawn/pictures/test-04-1.jpg', 'fc625b01fa6e107f30966b531e24305d.jpg', 'A drawing of a purple train.', NULL),
	(20, 1, 'pictures/test-04-2.jpg', 'drawn/pictures/test-04-2.jpg', '24e041d0f1dae17f6fcf85071155c5fe.jpg', 'A drawing of a yellow windmill.', NULL),
	(21, 1, 'pictures/test-04-3.jpg', 'drawn/pictures/test-04-3.jpg', 'a791bddc8601fdd4eeeba681f50f0a6b.jpg', 'A drawing of a blue barn.', NULL),
	(22, 1, 'pictures/test-05-1.jpg', 'drawn/pictures/test-05-1.jpg', '0924fe6a9513b8b5e3dfec15931e30a4.jpg', 'A drawing of a purple car.', NULL),
	(23, 1, 'pictures/test-05-2.jpg', 'drawn/pictures/test-05-2.jpg', 'f4af2f99329454e490cc6a5cfd03daab.jpg', 'A drawing of a log cabin with a red roof.', NULL),
	(24, 1, 'pictures/test-05-3.jpg', 'drawn/pictures/test-05-3.jpg', '258327d8c3d70185ff031322ba01b0a9.jpg', 'A drawing of a red hot air balloon.', NULL),
	(25, 1, 'pictures/test-06-1.jpg', 'drawn/pictures/test-06-1.jpg', 'f69e2dd860927d2a71f28153fec950d9.jpg', 'A drawing of a purple train.', NULL),
	(26, 1, 'pictures/test-06-2.jpg', 'drawn/pictures/test-06-2.jpg', '2985dc8deea0b119d07fcc7bc8756447.jpg', 'A drawing of a dog with a purple ball.', NULL),
	(27, 1, 'pictures/test-06-3.jpg', 'drawn/pictures/test-06-3.jpg', '5ad0889d61334773406be56d2fd30953.jpg', 'A drawing of a yellow ferris wheel.', NULL);
INSERT INTO public.sequence_photos VALUES
	(1, 0, 1),
	(1, 1, 2),
	(1, 2, 3),
	(2, 0, 4),
	(2, 1, 5),
	(2, 2, 6),
	(3, 0, 7),
	(3, 1, 8),
	(3, 2, 9),
	(4, 0, 10),
	(4, 1, 11),
	(4, 2, 12),
	(5, 0, 13),
	(5, 1, 14),
	(5, 2, 15),
	(6, 0, 16),
	(6, 1, 17),
	(6, 2, 18),
	(7, 0, 19),
	(7, 1, 20),
	(7, 2, 21),
	(8, 0, 22),
	(8, 1, 23),
	(8, 2, 24),
	(9, 0, 25),
	(9, 1, 26),
	(9, 2, 27);
INSERT INTO public.sequences VALUES
	(1, 1, 'train-01', 'train-01', 'train'),
	(2, 1, 'train-02', 'train-02', 'train'),
	(3, 1, 'val-01', 'val-01', 'val'),
	(4, 1, 'test-01', 'test-01', 'test'),
	(5, 1, 'test-02', 'test-02', 'test'),
	(6, 1, 'test-03', 'test-03', 'test'),
	(7, 1, 'test-04', 'test-04', 'test'),
	(8, 1, 'test-05', 'test-05', 'test'),
	(9, 1, 'test-06', 'test-06', 'test');
INSERT INTO public.stories VALUES
	(1, 1, 1, 'train-01', 'train', 'train-01', 'Last weekend we went to the beach by train. We bought ice cream from a purple cart. We walked out to the blue lighthouse.', '["Last weekend we went to the beach by train.", "We bought ice cream from a purple cart.", "We walked out to the blue lighthouse."]', '{}'),
	(2, 1, 1, 'train-01', 'train', 'train-01.1', 'We took the blue train to the beach. We bought ice cream from a purple cart. After that we counted the stripes on the old lighthouse.', '["We took the blue train to the beach.", "We bought ice cream from a purple cart.", "After that we counted the stripes on the old lighthouse."]', '{}'),
	(3, 1, 1, 'train-01', 'train', 'train-01.2', 'A blue train brought us all to the beach. The ice cream was delicious. A tall lighthouse stood by the water.', '["A blue train brought us all to the beach.", "The ice cream was delicious.", "A tall lighthouse stood by the water."]', '{}'),
	(4, 1, 2, 'train-02', 'train', 'train-02', 'A yellow car brought us all to the lake. A friendly dog wanted to play. The ducks came over to say hello.', '["A yellow car brought us all to the lake.", "A friendly dog wanted to play.", "The ducks came over to say hello."]', '{}'),
	(5, 1, 2, 'train-02', 'train', 'train-02.1', 'Our trip to the lake began with a long car ride. A friendly dog wanted to play. The ducks came over to say hello.', '["Our trip to the lake began with a long car ride.", "A friendly dog wanted to play.", "The ducks came over to say hello."]', '{}'),
	(6, 1, 2, 'train-02', 'train', 'train-02.2', 'Last weekend we went to the lake by car. A friendly dog wanted to play. A mother duck swam by with her ducklings.', '["Last weekend we went to the lake by car.", "A friendly dog wanted to play.", "A mother duck swam by with her ducklings."]', '{}'),
	(7, 1, 3, 'val-01', 'val', 'val-01', 'Our trip to the beach began with a long train ride. The wind lifted the kite high into the sky. We counted the stripes on the old lighthouse.', '["Our trip to the beach began with a long train ride.", "The wind lifted the kite high into the sky.", "We counted the stripes on the old lighthouse."]', '{}'),
	(8, 1, 3, 'val-01', 'val', 'val-01.1', 'A yellow train brought us all to the beach. The wind lifted the kite high into the sky. We counted the stripes on the old lighthouse.', '["A yellow train brought us all to the beach.", "The wind lifted the kite high into the sky.", "We counted the stripes on the old lighthouse."]', '{}'),
	(9, 1, 3, 'val-01', 'val', 'val-01.2', 'Last weekend we went to the beach by train. Everyone had a turn with the purple kite. A tall lighthouse stood by the water.', '["Last weekend we went to the beach by train.", "Everyone had a turn with the purple kite.", "A tall lighthouse stood by the water."]', '{}'),
	(10, 1, 4, 'test-01', 'test', 'test-01', 'A blue car brought us all to the beach. The wind pushed a little boat across the waves. The ice cream was delicious.', '["A blue car brought us all to the beach.", "The wind pushed a little boat across the waves.", "The ice cream was delicious."]', '{}'),
	(11, 1, 4, 'test-01', 'test', 'test-01.1', 'Our trip to the beach began with a long car ride. A yellow boat sailed past us. Everyone wanted some ice cream.', '["Our trip to the beach began with a long car ride.", "A yellow boat sailed past us.", "Everyone wanted some ice cream."]', '{}'),
	(12, 1, 4, 'test-01', 'test', 'test-01.2', 'Our trip to the beach began with a long car ride. The wind pushed a little boat across the waves. The ice cream was delicious.', '["Our trip to the beach began with a long car ride.", "The wind pushed a little boat across the waves.", "The ice cream was delicious."]', '{}'),
	(13, 1, 5, 'test-02', 'test', 'test-02', 'We took the blue bus to the lake. We rested in a warm wooden cabin. We stopped to watch the ducks.', '["We took the blue bus to the lake.", "We rested in a warm wooden cabin.", "We stopped to watch the ducks."]', '{}'),
	(14, 1, 5, 'test-02', 'test', 'test-02.1', 'Our trip to the lake began with a long bus ride. There was hot chocolate in the cabin. In spite of the rain we stopped to watch the ducks.', '["Our trip to the lake began with a long bus ride.", "There was hot chocolate in the cabin.", "In spite of the rain we stopped to watch the ducks."]', '{}'),
	(15, 1, 5, 'test-02', 'test', 'test-02.2', 'Last weekend we went to the lake by bus. There was hot chocolate in the cabin. The ducks came over to say hello.', '["Last weekend we went to the lake by bus.", "There was hot chocolate in the cabin.", "The ducks came over to say hello."]', '{}'),
	(16, 1, 6, 'test-03', 'test', 'test-03', 'Our trip to the mountains began with a long bus ride. There was hot chocolate in the cabin. In spite of the rain we flew our yellow kite.', '["Our trip to the mountains began with a long bus ride.", "There was hot chocolate in the cabin.", "In spite of the rain we flew our yellow kite."]', '{}'),
	(17, 1, 6, 'test-03', 'test', 'test-03.1', 'Our trip to the mountains began with a long bus ride. We found a cabin with a purple roof. The wind lifted the kite high into the sky.', '["Our trip to the mountains began with a long bus ride.", "We found a cabin with a purple roof.", "The wind lifted the kite high into the sky."]', '{}'),
	(18, 1, 6, 'test-03', 'test', 'test-03.2', 'Last weekend we went to the mountains by bus. There was hot chocolate in the cabin. As the rain fell everyone had a turn with the yellow kite.', '["Last weekend we went to the mountains by bus.", "There was hot chocolate in the cabin.", "As the rain fell everyone had a turn with the yellow kite."]', '{}'),
	(19, 1, 7, 'test-04', 'test', 'test-04', 'Last weekend we went to the farm by train. We watched the windmill go round. We looked inside the big blue barn.', '["Last weekend we went to the farm by train.", "We watched the windmill go round.", "We looked inside the big blue barn."]', '{}'),
	(20, 1, 7, 'test-04', 'test', 'test-04.1', 'A purple train brought us all to the farm. The yellow windmill turned slowly. The farmer showed us around the barn.', '["A purple train brought us all to the farm.", "The yellow windmill turned slowly.", "The farmer showed us around the barn."]', '{}'),
	(21, 1, 7, 'test-04', 'test', 'test-04.2', 'We took the purple train to the farm. We watched the windmill go round. After that the farmer showed us around the barn.', '["We took the purple train to the farm.", "We watched the windmill go round.", "After that the farmer showed us around the barn."]', '{}'),
	(22, 1, 8, 'test-05', 'test', 'test-05', 'Our trip to the snowy hills began with a long car ride. There was hot chocolate in the cabin. We looked up and saw a hot air balloon.', '["Our trip to the snowy hills began with a long car ride.", "There was hot chocolate in the cabin.", "We looked up and saw a hot air balloon."]', '{}'),
	(23, 1, 8, 'test-05', 'test', 'test-05.1', 'A purple car brought us all to the snowy hills. We rested in a warm wooden cabin. We wished we could ride in the red balloon.', '["A purple car brought us all to the snowy hills.", "We rested in a warm wooden cabin.", "We wished we could ride in the red balloon."]', '{}'),
	(24, 1, 8, 'test-05', 'test', 'test-05.2', 'A purple car brought us all to the snowy hills. We found a cabin with a red roof. A red balloon floated over our heads.', '["A purple car brought us all to the snowy hills.", "We found a cabin with a red roof.", "A red balloon floated over our heads."]', '{}'),
	(25, 1, 9, 'test-06', 'test', 'test-06', 'A purple train brought us all to the city. We threw a ball for the dog. We lined up for the big wheel.', '["A purple train brought us all to the city.", "We threw a ball for the dog.", "We lined up for the big wheel."]', '{}'),
	(26, 1, 9, 'test-06', 'test', 'test-06.1', 'A purple train brought us all to the city. The dog chased its purple ball. The view from the ferris wheel was amazing.', '["A purple train brought us all to the city.", "The dog chased its purple ball.", "The view from the ferris wheel was amazing."]', '{}'),
	(27, 1, 9, 'test-06', 'test', 'test-06.2', 'We took the purple train to the city. We threw a ball for the dog. We rode the yellow ferris wheel.', '["We took the purple train to the city.", "We threw a ball for the dog.", "We rode the yellow ferris wheel."]', '{}'),
	(28, 2, 4, 'test-01', 'test', 'test-01', 'A blue car brought us all to the beach. We waved at a yellow boat on the water. We bought ice cream from a blue cart.', '["A blue car brought us all to the beach.", "We waved at a yellow boat on the water.", "We bought ice cream from a blue cart."]', '{}'),
	(29, 2, 5, 'test-02', 'test', 'test-02', 'Last weekend we went to the lake by bus. There was hot chocolate in the cabin. A mother duck swam by with her ducklings.', '["Last weekend we went to the lake by bus.", "There was hot chocolate in the cabin.", "A mother duck swam by with her ducklings."]', '{}'),
	(30, 2, 6, 'test-03', 'test', 'test-03', 'Last weekend we went to the mountains by bus. We rested in a warm wooden cabin. The wind lifted the kite high into the sky.', '["Last weekend we went to the mountains by bus.", "We rested in a warm wooden cabin.", "The wind lifted the kite high into the sky."]', '{}'),
	(31, 2, 7, 'test-04', 'test', 'test-04', 'Our trip to the farm began with a long train ride. The yellow windmill turned slowly. The farmer showed us around the barn.', '["Our trip to the farm began with a long train ride.", "The yellow windmill turned slowly.", "The farmer showed us around the barn."]', '{}'),
	(32, 2, 8, 'test-05', 'test', 'test-05', 'Our trip to the snowy hills began with a long car ride. There was hot chocolate in the cabin. We wished we could ride in the red balloon.', '["Our trip to the snowy hills began with a long car ride.", "There was hot chocolate in the cabin.", "We wished we could ride in the red balloon."]', '{}'),
	(33, 2, 9, 'test-06', 'test', 'test-06', 'A purple train brought us all to the city. The dog chased its purple ball. We lined up for the big wheel.', '["A purple train brought us all to the city.", "The dog chased its purple ball.", "We lined up for the big wheel."]', '{}'),
	(34, 3, 4, 'test-01', 'test', 'test-01', 'We took the blue car. The wind pushed a little boat. The ice.', '["We took the blue car.", "The wind pushed a little boat.", "The ice."]', '{}'),
	(35, 3, 5, 'test-02', 'test', 'test-02', 'Our trip to the lake began with a. After that there was hot chocolate. The ducks came over.', '["Our trip to the lake began with a.", "After that there was hot chocolate.", "The ducks came over."]', '{}'),
	(36, 3, 6, 'test-03', 'test', 'test-03', 'A purple bus brought us all. We rested in a. As the rain fell the wind lifted the kite high.', '["A purple bus brought us all.", "We rested in a.", "As the rain fell the wind lifted the kite high."]', '{}'),
	(37, 3, 7, 'test-04', 'test', 'test-04', 'A purple train brought us all. The yellow. We looked inside the.', '["A purple train brought us all.", "The yellow.", "We looked inside the."]', '{}'),
	(38, 3, 8, 'test-05', 'test', 'test-05', 'Last weekend we went to the snowy. We found a cabin with. A red balloon floated.', '["Last weekend we went to the snowy.", "We found a cabin with.", "A red balloon floated."]', '{}'),
	(39, 3, 9, 'test-06', 'test', 'test-06', 'We took the purple train. The dog chased. We rode the.', '["We took the purple train.", "The dog chased.", "We rode the."]', '{}'),
	(40, 4, 4, 'test-01', 'test', 'test-01', 'Our trip to the lake began with a long bus ride. After that there was hot chocolate in the cabin. The ducks came over to say hello.', '["Our trip to the lake began with a long bus ride.", "After that there was hot chocolate in the cabin.", "The ducks came over to say hello."]', '{}'),
	(41, 4, 5, 'test-02', 'test', 'test-02', 'A purple bus brought us all to the mountains. We rested in a warm wooden cabin. As the rain fell the wind lifted the kite high into the sky.', '["A purple bus brought us all to the mountains.", "We rested in a warm wooden cabin.", "As the rain fell the wind lifted the kite high into the sky."]', '{}'),
	(42, 4, 6, 'test-03', 'test', 'test-03', 'A purple train brought us all to the farm. The yellow windmill turned slowly. We looked inside the big blue barn.', '["A purple train brought us all to the farm.", "The yellow windmill turned slowly.", "We looked inside the big blue barn."]', '{}'),
	(43, 4, 7, 'test-04', 'test', 'test-04', 'Last weekend we went to the snowy hills by car. We found a cabin with a red roof. A red balloon floated over our heads.', '["Last weekend we went to the snowy hills by car.", "We found a cabin with a red roof.", "A red balloon floated over our heads."]', '{}'),
	(44, 4, 8, 'test-05', 'test', 'test-05', 'We took the purple train to the city. The dog chased its purple ball. We rode the yellow ferris wheel.', '["We took the purple train to the city.", "The dog chased its purple ball.", "We rode the yellow ferris wheel."]', '{}'),
	(45, 4, 9, 'test-06', 'test', 'test-06', 'We took the blue car to the beach. The wind pushed a little boat across the waves. The ice cream was delicious.', '["We took the blue car to the beach.", "The wind pushed a little boat across the waves.", "The ice cream was delicious."]', '{}');
INSERT INTO public.story_scores VALUES
	(10, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 71.30155169420972),
	(10, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 453.2185166899252),
	(10, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 73.58262967430639),
	(11, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 48.988835715057135),
	(11, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 210.373959972048),
	(11, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 67.23821187997552),
	(12, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 96.98143858774469),
	(12, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 522.036175274278),
	(12, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 74.57212713936431),
	(13, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 31.870523556204613),
	(13, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 151.42800293598876),
	(13, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 48.74429223744293),
	(14, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 47.43107045676573),
	(14, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 141.97738341097664),
	(14, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 56.22119815668203),
	(15, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 40.34256415361156),
	(15, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 135.18547464822322),
	(15, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 54.16204217536071),
	(16, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 67.24812869103526),
	(16, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 256.8199741878039),
	(16, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 58.06451612903226),
	(17, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 40.23986852502107),
	(17, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 186.60151927880108),
	(17, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 54.838709677419345),
	(18, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 37.81640180468791),
	(18, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 178.74738790985705),
	(18, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 58.06451612903226),
	(19, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 36.852891193613715),
	(19, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 256.4779104766105),
	(19, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 58.61627162075592),
	(20, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 41.54606002253094),
	(20, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 288.93889841933685),
	(20, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 67.51302083333334),
	(21, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 64.20825513407442),
	(21, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 422.4067872609495),
	(21, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 68.49405548216644),
	(22, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 15.465401249283575),
	(22, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 155.7749103540711),
	(22, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 36.888400219901044),
	(23, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 48.36299098430966),
	(23, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 270.0186413492955),
	(23, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 63.358338141950384),
	(24, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 45.07488828986675),
	(24, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 240.5087012687586),
	(24, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 62.95871559633028),
	(25, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 74.16044742019115),
	(25, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 395.42510146883956),
	(25, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 72.52311756935269),
	(26, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 42.49819350626449),
	(26, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 238.33184891024362),
	(26, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 61.53846153846153),
	(27, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 55.1813110676458),
	(27, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 398.36503681219705),
	(27, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 71.484375),
	(28, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 25.086227153439),
	(28, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 172.91137083199297),
	(28, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 55.38561570879451),
	(29, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 56.93656290797918),
	(29, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 192.6288468933044),
	(29, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 63.54302674857481),
	(30, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 46.740365897151285),
	(30, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 286.85867272461206),
	(30, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 61.582232011747436),
	(31, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 52.952840773926084),
	(31, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 435.202034929629),
	(31, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 67.57951427700436),
	(32, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 72.9040450152492),
	(32, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 441.1289927015928),
	(32, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 71.73384880029793),
	(33, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 79.04153701775715),
	(33, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 484.9014860435381),
	(33, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 80.76019645526372),
	(34, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 28.180402359804365),
	(34, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 63.98847962942519),
	(34, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 58.344532525857375),
	(35, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 41.56018435693352),
	(35, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 141.07013421841432),
	(35, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 60.90017534407084),
	(36, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 21.802455631151872),
	(36, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 85.16470397954528),
	(36, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 44.490439582101324),
	(37, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 26.22356185464477),
	(37, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 35.261146460562536),
	(37, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 53.7395432749371),
	(38, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 21.60012602359369),
	(38, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 70.17304357018189),
	(38, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 55.85743835741505),
	(39, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 22.36918071052509),
	(39, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 37.26059728107192),
	(39, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 57.777672445966914),
	(40, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 19.545984327920586),
	(40, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 10.051829964939701),
	(40, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 47.17316509807978),
	(41, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 19.543009789300587),
	(41, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 39.33587836115648),
	(41, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 44.631410256410255),
	(42, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 2.59769904069751e-07),
	(42, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 1.6879887821190078),
	(42, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 24.883449883449885),
	(43, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 13.504562160367476),
	(43, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 11.6684382858295),
	(43, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 36.658414832925835),
	(44, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 2.3827086864564136e-07),
	(44, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 1.1998224792044672),
	(44, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 28.51181885911036),
	(45, 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 0.0013081643672631467),
	(45, 'cider', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 4.061495015147467),
	(45, 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|jackknife:yes|v:1', 40.46320464959995);
INSERT INTO public.studies VALUES
	(1, 'pairwise', 'pairwise', 1, true, '{"format": 1, "name": "pairwise", "kind": "pairwise", "dataset": "drawn", "systems": ["echo", "terse", "astray"], "items": 4, "split": "test", "seed": 0, "compare": "all", "judgements": 3, "batch_size": 3, "checks": 1, "max_batches": null, "lease_minutes": 30.0, "failed_checks": 1, "min_seconds": 5.0, "aspects": {"relevance": "Which story is truer to the events and main things in the photos?", "expressiveness": "Which story reads better: connected, correct, lively, not repetitive?", "concreteness": "Which story is more specific to these photos, and less generic?"}, "ties": true, "instructions": "Each screen has a series of photos and two stories about them. Read both stories, then answer each question on its own: the same story need not win them all.", "consent": "This is a research study about stories told from photos. You will read short stories and compare them.\n\nWe record your answers, the time you take and any comments you write. If a recruiting site sent you, we also record your id there, so that you can be paid. Answers may be published under a random code, never under your name or id.\n\nTaking part is your choice, and you can stop at any time by closing this page. To have your answers deleted, tell the researcher who invited you. You must be 18 or older.", "uniform_text": true, "simulated": true, "panel": {"id_parameter": "PROLIFIC_PID", "other_parameters": ["STUDY_ID", "SESSION_ID"], "return_url": "https://app.prolific.com/submissions/complete?cc={code}", "completion_code": null, "no_consent_code": null, "failed_code": null}}', '80422a4289503c893a1a56d310705711a8f32fd04e30a24891c2269fe33e4dfa', 0, '2025-01-01 00:00:00', NULL),
	(2, 'turing', 'turing', 1, true, '{"format": 1, "name": "turing", "kind": "turing", "dataset": "drawn", "systems": ["echo"], "items": 4, "split": "test", "seed": 0, "compare": "first", "judgements": 3, "batch_size": 3, "checks": 1, "max_batches": null, "lease_minutes": 30.0, "failed_checks": 1, "min_seconds": 5.0, "aspects": {"turing": "Which story did a person write?"}, "ties": true, "instructions": "Each screen has a series of photos and two stories about them. A person wrote one story and a computer wrote the other. Read both, then say which one is the person''s.", "consent": "This is a research study about stories told from photos. You will read short stories and compare them.\n\nWe record your answers, the time you take and any comments you write. If a recruiting site sent you, we also record your id there, so that you can be paid. Answers may be published under a random code, never under your name or id.\n\nTaking part is your choice, and you can stop at any time by closing this page. To have your answers deleted, tell the researcher who invited you. You must be 18 or older.", "uniform_text": true, "simulated": true, "panel": {"id_parameter": "PROLIFIC_PID", "other_parameters": ["STUDY_ID", "SESSION_ID"], "return_url": "https://app.prolific.com/submissions/complete?cc={code}", "completion_code": null, "no_consent_code": null, "failed_code": null}}', '110a5d735f4c6939c74791eb9ccf0cd47a6489ebcf3554ebbfe9e90be7aecd35', 0, '2025-01-01 00:08:38', '2025-01-01 00:14:42'),
	(3, 'closeness', 'closeness', 1, true, '{"format": 1, "name": "closeness", "kind": "closeness", "dataset": "drawn", "systems": ["echo", "terse"], "items": 4, "split": "test", "seed": 0, "compare": "first", "judgements": 3, "batch_size": 3, "checks": 1, "max_batches": null, "lease_minutes": 30.0, "failed_checks": 1, "min_seconds": 5.0, "aspects": {"closeness": "Which story is closest to the reference?"}, "ties": false, "instructions": "Each screen has a series of photos, a reference story about them, and some other stories. Read them all, then pick the one that comes closest to what the reference tells.", "consent": "This is a research study about stories told from photos. You will read short stories and compare them.\n\nWe record your answers, the time you take and any comments you write. If a recruiting site sent you, we also record your id there, so that you can be paid. Answers may be published under a random code, never under your name or id.\n\nTaking part is your choice, and you can stop at any time by closing this page. To have your answers deleted, tell the researcher who invited you. You must be 18 or older.", "uniform_text": true, "simulated": true, "panel": {"id_parameter": "PROLIFIC_PID", "other_parameters": ["STUDY_ID", "SESSION_ID"], "return_url": "https://app.prolific.com/submissions/complete?cc={code}", "completion_code": null, "no_consent_code": null, "failed_code": null}}', '5f827f93bf97b2f8e8e70aff7c83f4349261a882f8ce0ad9183ee2656c4afbdf', 0, '2025-01-01 00:11:40', NULL),
	(4, 'scripted', 'pairwise', 1, false, '{"format": 1, "name": "scripted", "kind": "pairwise", "dataset": "drawn", "systems": ["echo", "terse"], "items": 4, "split": "test", "seed": 0, "compare": "first", "judgements": 3, "batch_size": 3, "checks": 1, "max_batches": null, "lease_minutes": 30.0, "failed_checks": 1, "min_seconds": 5.0, "aspects": {"relevance": "Which story is truer to the events and main things in the photos?", "expressiveness": "Which story reads better: connected, correct, lively, not repetitive?", "concreteness": "Which story is more specific to these photos, and less generic?"}, "ties": true, "instructions": "Each screen has a series of photos and two stories about them. Read both stories, then answer each question on its own: the same story need not win them all.", "consent": "This is a research study about stories told from photos. You will read short stories and compare them.\n\nWe record your answers, the time you take and any comments you write. If a recruiting site sent you, we also record your id there, so that you can be paid. Answers may be published under a random code, never under your name or id.\n\nTaking part is your choice, and you can stop at any time by closing this page. To have your answers deleted, tell the researcher who invited you. You must be 18 or older.", "uniform_text": true, "simulated": false, "panel": {"id_parameter": "PROLIFIC_PID", "other_parameters": ["STUDY_ID", "SESSION_ID"], "return_url": "https://app.prolific.com/submissions/complete?cc={code}", "completion_code": null, "no_consent_code": null, "failed_code": null}}', 'b1205b707e026f7d1ad9d68659092d7d91f110c6cfe249ba8815aae70fa3aeea', 1, '2025-01-01 00:14:49', NULL),
	(5, 'simulated-votes', 'imported', 1, false, '{"format": 1, "holds": "votes", "turing": false, "template": false, "files": ["votes.csv"], "invalid": [], "notes": []}', 'b29b7486ea24aa3d8afcb24a571af9dd158b85ebd332fb097ec9ac70794e30dd', 0, '2026-12-26 11:09:12.27521', NULL),
	(6, 'simulated-ratings', 'imported', NULL, false, '{"format": 1, "holds": "ratings", "turing": false, "template": false, "files": ["ratings.csv"], "invalid": [], "notes": []}', 'fec79a69c74b5e109f190cd250296963f39a681be65ab71d78cdaae0dcad8c53', 0, '2026-12-26 11:09:12.529563', NULL);
INSERT INTO public.system_scores VALUES
	(1, 'test', 'bleu4', 'vist|tok:vist|meteor:hter|refs:2|held-out:first|v:1', 51.14724865691901, 32.38704548967124, 67.00770324477418, 6, 6, '4df8cb335e6b'),
	(1, 'test', 'cider', 'vist|tok:vist|meteor:hter|refs:2|held-out:first|v:1', 273.0167251989273, 180.30806128179472, 364.86409408970604, 6, 6, '4df8cb335e6b'),
	(1, 'test', 'rouge_l', 'vist|tok:vist|meteor:hter|refs:2|held-out:first|v:1', 58.06987124179853, 47.98872979619717, 68.06620325653451, 6, 6, '4df8cb335e6b'),
	(2, 'test', 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|v:1', 72.71150491974171, 56.727004164493074, 87.06634890147424, 6, 6, '4df8cb335e6b'),
	(2, 'test', 'cider', 'vist|tok:vist|meteor:hter|refs:3|v:1', 340.1817974953912, 244.8830444107815, 432.5986165411742, 6, 6, '4df8cb335e6b'),
	(2, 'test', 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|v:1', 71.70033348508765, 66.25899106315812, 76.562029027042, 6, 6, '4df8cb335e6b'),
	(3, 'test', 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|v:1', 35.8748107087188, 30.882380149848483, 44.014387481510795, 6, 6, '4df8cb335e6b'),
	(3, 'test', 'cider', 'vist|tok:vist|meteor:hter|refs:3|v:1', 73.07390735161083, 47.106944866429096, 106.32556966504136, 6, 6, '4df8cb335e6b'),
	(3, 'test', 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|v:1', 59.12713797135668, 53.860734048791464, 62.72986512296205, 6, 6, '4df8cb335e6b'),
	(4, 'test', 'bleu4', 'vist|tok:vist|meteor:hter|refs:3|v:1', 16.50509537497276, 7.1411244008144585, 23.94332591112276, 6, 6, '4df8cb335e6b'),
	(4, 'test', 'cider', 'vist|tok:vist|meteor:hter|refs:3|v:1', 11.496697790303292, 3.276782982375106, 23.965948570479288, 6, 6, '4df8cb335e6b'),
	(4, 'test', 'rouge_l', 'vist|tok:vist|meteor:hter|refs:3|v:1', 40.32114315734746, 32.33827189269389, 47.80023181811646, 6, 6, '4df8cb335e6b');
INSERT INTO public.systems VALUES
	(1, 1, 'human', 'human', '{}', '2026-12-26 11:08:56.244728'),
	(2, 1, 'echo', 'imported', '{"source": "echo.json"}', '2026-12-26 11:08:56.495315'),
	(3, 1, 'terse', 'imported', '{"source": "terse.json"}', '2026-12-26 11:08:56.573691'),
	(4, 1, 'astray', 'imported', '{"source": "astray.json"}', '2026-12-26 11:08:56.632756');
INSERT INTO public.votes VALUES
	(1, 'concreteness', NULL, NULL),
	(1, 'expressiveness', NULL, NULL),
	(1, 'relevance', NULL, NULL),
	(2, 'concreteness', 1, 35),
	(2, 'expressiveness', 1, 35),
	(2, 'relevance', 1, 35),
	(3, 'concreteness', 0, 23),
	(3, 'expressiveness', 0, 23),
	(3, 'relevance', 0, 23),
	(4, 'concreteness', 0, 33),
	(4, 'expressiveness', NULL, NULL),
	(4, 'relevance', 0, 33),
	(5, 'concreteness', 1, 18),
	(5, 'expressiveness', 1, 18),
	(5, 'relevance', 1, 18),
	(6, 'concreteness', 1, 37),
	(6, 'expressiveness', 1, 37),
	(6, 'relevance', 1, 37),
	(7, 'concreteness', 1, 34),
	(7, 'expressiveness', 1, 34),
	(7, 'relevance', 1, 34),
	(8, 'concreteness', 0, 29),
	(8, 'expressiveness', 0, 29),
	(8, 'relevance', 0, 29),
	(9, 'concreteness', 0, 31),
	(9, 'expressiveness', 0, 31),
	(9, 'relevance', 1, 43),
	(10, 'concreteness', 0, 18),
	(10, 'expressiveness', 0, 18),
	(10, 'relevance', 0, 18),
	(11, 'concreteness', 0, 39),
	(11, 'expressiveness', 0, 39),
	(11, 'relevance', 1, 33),
	(12, 'concreteness', 1, 23),
	(12, 'expressiveness', 1, 23),
	(12, 'relevance', 1, 23),
	(13, 'concreteness', NULL, NULL),
	(13, 'expressiveness', 0, 35),
	(13, 'relevance', 0, 35),
	(14, 'concreteness', 0, 18),
	(14, 'expressiveness', 0, 18),
	(14, 'relevance', 0, 18),
	(15, 'concreteness', 1, 39),
	(15, 'expressiveness', 1, 39),
	(15, 'relevance', 1, 39),
	(16, 'concreteness', 1, 34),
	(16, 'expressiveness', 1, 34),
	(16, 'relevance', NULL, NULL),
	(17, 'concreteness', 0, 23),
	(17, 'expressiveness', 0, 23),
	(17, 'relevance', 0, 23),
	(18, 'concreteness', 0, 37),
	(18, 'expressiveness', 0, 37),
	(18, 'relevance', 0, 37),
	(19, 'concreteness', 1, 23),
	(19, 'expressiveness', 1, 23),
	(19, 'relevance', 1, 23),
	(20, 'concreteness', 0, 37),
	(20, 'expressiveness', 0, 37),
	(20, 'relevance', NULL, NULL),
	(21, 'concreteness', 0, 33),
	(21, 'expressiveness', 0, 33),
	(21, 'relevance', 1, 39),
	(22, 'concreteness', 0, 34),
	(22, 'expressiveness', 0, 34),
	(22, 'relevance', 0, 34),
	(23, 'concreteness', 1, 18),
	(23, 'expressiveness', 1, 18),
	(23, 'relevance', 1, 18),
	(24, 'concreteness', 0, 35),
	(24, 'expressiveness', 0, 35),
	(24, 'relevance', 0, 35),
	(25, 'concreteness', 1, 33),
	(25, 'expressiveness', 1, 33),
	(25, 'relevance', 1, 33),
	(26, 'concreteness', 1, 40),
	(26, 'expressiveness', 0, 28),
	(26, 'relevance', 0, 28),
	(27, 'concreteness', 0, 18),
	(27, 'expressiveness', 0, 18),
	(27, 'relevance', 0, 18),
	(28, 'concreteness', NULL, NULL),
	(28, 'expressiveness', 0, 29),
	(28, 'relevance', 1, 35),
	(29, 'concreteness', 0, 23),
	(29, 'expressiveness', 0, 23),
	(29, 'relevance', 0, 23),
	(30, 'concreteness', 1, 37),
	(30, 'expressiveness', 1, 37),
	(30, 'relevance', 1, 37),
	(31, 'concreteness', 0, 39),
	(31, 'expressiveness', 0, 39),
	(31, 'relevance', 0, 39),
	(32, 'concreteness', 1, 18),
	(32, 'expressiveness', 1, 18),
	(32, 'relevance', 1, 18),
	(33, 'concreteness', 1, 29),
	(33, 'expressiveness', 1, 29),
	(33, 'relevance', 1, 29),
	(34, 'concreteness', 0, 34),
	(34, 'expressiveness', 0, 34),
	(34, 'relevance', 0, 34),
	(35, 'concreteness', 1, 23),
	(35, 'expressiveness', 1, 23),
	(35, 'relevance', 1, 23),
	(36, 'concreteness', 1, 31),
	(36, 'expressiveness', NULL, NULL),
	(36, 'relevance', 1, 31),
	(37, 'concreteness', 1, 18),
	(37, 'expressiveness', 1, 18),
	(37, 'relevance', 1, 18),
	(38, 'concreteness', 1, 34),
	(38, 'expressiveness', 1, 34),
	(38, 'relevance', 1, 34),
	(39, 'concreteness', 0, 29),
	(39, 'expressiveness', NULL, NULL),
	(39, 'relevance', 0, 29),
	(40, 'concreteness', 0, 31),
	(40, 'expressiveness', 0, 31),
	(40, 'relevance', NULL, NULL),
	(41, 'concreteness', 0, 23),
	(41, 'expressiveness', 0, 23),
	(41, 'relevance', 0, 23),
	(42, 'concreteness', 0, 39),
	(42, 'expressiveness', 0, 39),
	(42, 'relevance', 0, 39),
	(43, 'concreteness', 0, 18),
	(43, 'expressiveness', 0, 18),
	(43, 'relevance', 0, 18),
	(44, 'concreteness', 1, 40),
	(44, 'expressiveness', 0, 28),
	(44, 'relevance', 1, 40),
	(45, 'concreteness', 0, 35),
	(45, 'expressiveness', 0, 35),
	(45, 'relevance', 0, 35),
	(46, 'concreteness', 1, 33),
	(46, 'expressiveness', 1, 33),
	(46, 'relevance', 1, 33),
	(47, 'concreteness', 0, 37),
	(47, 'expressiveness', 0, 37),
	(47, 'relevance', 0, 37),
	(48, 'concreteness', 1, 23),
	(48, 'expressiveness', 1, 23),
	(48, 'relevance', 1, 23),
	(49, 'concreteness', 0, 28),
	(49, 'expressiveness', NULL, NULL),
	(49, 'relevance', 1, 34),
	(50, 'concreteness', NULL, NULL),
	(50, 'expressiveness', 1, 39),
	(50, 'relevance', 0, 33),
	(51, 'concreteness', 1, NULL),
	(51, 'expressiveness', 1, NULL),
	(51, 'relevance', 0, 23),
	(52, 'concreteness', 0, 31),
	(52, 'expressiveness', NULL, NULL),
	(52, 'relevance', 0, 31),
	(53, 'concreteness', NULL, NULL),
	(53, 'expressiveness', 1, 35),
	(53, 'relevance', NULL, NULL),
	(54, 'concreteness', 0, 18),
	(54, 'expressiveness', 1, NULL),
	(54, 'relevance', 1, NULL),
	(55, 'turing', 1, 29),
	(56, 'turing', 1, 25),
	(57, 'turing', 1, 18),
	(58, 'turing', 1, 31),
	(59, 'turing', 1, 12),
	(60, 'turing', 1, 23),
	(61, 'turing', 0, 12),
	(62, 'turing', 0, 23),
	(63, 'turing', 1, 33),
	(64, 'turing', 0, 31),
	(65, 'turing', 0, 18),
	(66, 'turing', 1, 15),
	(67, 'turing', 0, 12),
	(68, 'turing', 0, 23),
	(69, 'turing', 1, 31),
	(70, 'turing', 0, 25),
	(71, 'turing', NULL, NULL),
	(72, 'turing', 0, 18),
	(73, 'closeness', 1, 35),
	(74, 'closeness', 1, 33),
	(75, 'closeness', 1, 18),
	(76, 'closeness', 1, 37),
	(77, 'closeness', 0, 34),
	(78, 'closeness', 1, 23),
	(79, 'closeness', 1, 34),
	(80, 'closeness', 0, 23),
	(81, 'closeness', 1, 39),
	(82, 'closeness', 0, 37),
	(83, 'closeness', 0, 18),
	(84, 'closeness', 1, 29),
	(85, 'closeness', 0, 28),
	(86, 'closeness', 0, 23),
	(87, 'closeness', 1, 37),
	(88, 'closeness', 0, 33),
	(89, 'closeness', 1, 35),
	(90, 'closeness', 0, 18),
	(91, 'concreteness', 1, 39),
	(91, 'expressiveness', 1, 39),
	(91, 'relevance', 1, 39),
	(92, 'concreteness', 1, 23),
	(92, 'expressiveness', 1, 23),
	(92, 'relevance', 1, 23),
	(93, 'concreteness', 0, 35),
	(93, 'expressiveness', 0, 35),
	(93, 'relevance', 0, 35),
	(94, 'concreteness', 1, 37),
	(94, 'expressiveness', 1, 37),
	(94, 'relevance', 1, 37),
	(95, 'concreteness', 1, 29),
	(95, 'expressiveness', 1, 29),
	(95, 'relevance', 1, 29),
	(96, 'concreteness', 1, 23),
	(96, 'expressiveness', 1, 23),
	(96, 'relevance', 1, 23),
	(97, 'concreteness', 1, 33),
	(97, 'expressiveness', 1, 33),
	(97, 'relevance', 1, 33),
	(98, 'concreteness', 1, 31),
	(98, 'expressiveness', 1, 31),
	(98, 'relevance', 1, 31),
	(99, 'concreteness', 0, 18),
	(99, 'expressiveness', 0, 18),
	(99, 'relevance', 0, 18),
	(100, 'concreteness', 1, 35),
	(100, 'expressiveness', 1, 35),
	(100, 'relevance', 1, 35),
	(101, 'concreteness', 1, 37),
	(101, 'expressiveness', 1, 37),
	(101, 'relevance', 1, 37),
	(102, 'concreteness', 1, 34),
	(102, 'expressiveness', 1, 34),
	(102, 'relevance', 1, 34),
	(103, 'concreteness', 1, 29),
	(103, 'expressiveness', 1, 29),
	(103, 'relevance', 1, 29),
	(104, 'concreteness', 0, 34),
	(104, 'expressiveness', 0, 34),
	(104, 'relevance', 0, 34);
SELECT pg_catalog.setval('public.annotators_id_seq', 19, true);
SELECT pg_catalog.setval('public.assignments_id_seq', 106, true);
SELECT pg_catalog.setval('public.datasets_id_seq', 1, true);
SELECT pg_catalog.setval('public.items_id_seq', 32, true);
SELECT pg_catalog.setval('public.photos_id_seq', 27, true);
SELECT pg_catalog.setval('public.sequences_id_seq', 9, true);
SELECT pg_catalog.setval('public.stories_id_seq', 45, true);
SELECT pg_catalog.setval('public.studies_id_seq', 6, true);
SELECT pg_catalog.setval('public.systems_id_seq', 4, true);
ALTER TABLE ONLY public.alembic_version
    ADD CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num);
ALTER TABLE ONLY public.annotators
    ADD CONSTRAINT pk_annotators PRIMARY KEY (id);
ALTER TABLE ONLY public.assignments
    ADD CONSTRAINT pk_assignments PRIMARY KEY (id);
ALTER TABLE ONLY public.audits
    ADD CONSTRAINT pk_audits PRIMARY KEY (dataset_id);
ALTER TABLE ONLY public.candidates
    ADD CONSTRAINT pk_candidates PRIMARY KEY (item_id, place);
ALTER TABLE ONLY public.datasets
    ADD CONSTRAINT pk_datasets PRIMARY KEY (id);
ALTER TABLE ONLY public.imported_ratings
    ADD CONSTRAINT pk_imported_ratings PRIMARY KEY (study_id, "position");
ALTER TABLE ONLY public.imported_scores
    ADD CONSTRAINT pk_imported_scores PRIMARY KEY (study_id, item, system, metric);
ALTER TABLE ONLY public.imported_stories
    ADD CONSTRAINT pk_imported_stories PRIMARY KEY (study_id, item, system);
ALTER TABLE ONLY public.imported_votes
    ADD CONSTRAINT pk_imported_votes PRIMARY KEY (study_id, "position");
ALTER TABLE ONLY public.items
    ADD CONSTRAINT pk_items PRIMARY KEY (id);
ALTER TABLE ONLY public.photos
    ADD CONSTRAINT pk_photos PRIMARY KEY (id);
ALTER TABLE ONLY public.sequence_photos
    ADD CONSTRAINT pk_sequence_photos PRIMARY KEY (sequence_id, "position");
ALTER TABLE ONLY public.sequences
    ADD CONSTRAINT pk_sequences PRIMARY KEY (id);
ALTER TABLE ONLY public.server_settings
    ADD CONSTRAINT pk_server_settings PRIMARY KEY (name);
ALTER TABLE ONLY public.stories
    ADD CONSTRAINT pk_stories PRIMARY KEY (id);
ALTER TABLE ONLY public.story_scores
    ADD CONSTRAINT pk_story_scores PRIMARY KEY (story_id, metric, signature);
ALTER TABLE ONLY public.studies
    ADD CONSTRAINT pk_studies PRIMARY KEY (id);
ALTER TABLE ONLY public.system_scores
    ADD CONSTRAINT pk_system_scores PRIMARY KEY (system_id, split, metric, signature);
ALTER TABLE ONLY public.systems
    ADD CONSTRAINT pk_systems PRIMARY KEY (id);
ALTER TABLE ONLY public.votes
    ADD CONSTRAINT pk_votes PRIMARY KEY (assignment_id, aspect);
ALTER TABLE ONLY public.annotators
    ADD CONSTRAINT uq_annotators_study_id_pseudonym UNIQUE (study_id, pseudonym);
ALTER TABLE ONLY public.annotators
    ADD CONSTRAINT uq_annotators_study_id_source_identity UNIQUE (study_id, source, identity);
ALTER TABLE ONLY public.assignments
    ADD CONSTRAINT uq_assignments_annotator_id_batch_position UNIQUE (annotator_id, batch, "position");
ALTER TABLE ONLY public.assignments
    ADD CONSTRAINT uq_assignments_annotator_id_sequence_id UNIQUE (annotator_id, sequence_id);
ALTER TABLE ONLY public.assignments
    ADD CONSTRAINT uq_assignments_token UNIQUE (token);
ALTER TABLE ONLY public.datasets
    ADD CONSTRAINT uq_datasets_name UNIQUE (name);
ALTER TABLE ONLY public.photos
    ADD CONSTRAINT uq_photos_dataset_id_key UNIQUE (dataset_id, key);
ALTER TABLE ONLY public.sequences
    ADD CONSTRAINT uq_sequences_dataset_id_key UNIQUE (dataset_id, key);
ALTER TABLE ONLY public.studies
    ADD CONSTRAINT uq_studies_name UNIQUE (name);
ALTER TABLE ONLY public.systems
    ADD CONSTRAINT uq_systems_dataset_id_name UNIQUE (dataset_id, name);
CREATE INDEX ix_assignments_item_id ON public.assignments USING btree (item_id);
CREATE INDEX ix_candidates_story_id ON public.candidates USING btree (story_id);
CREATE INDEX ix_imported_stories_story_id ON public.imported_stories USING btree (story_id);
CREATE INDEX ix_items_reference_id ON public.items USING btree (reference_id);
CREATE INDEX ix_items_study_id ON public.items USING btree (study_id);
CREATE INDEX ix_sequence_photos_photo_id ON public.sequence_photos USING btree (photo_id);
CREATE INDEX ix_sequences_dataset_id_album ON public.sequences USING btree (dataset_id, album);
CREATE INDEX ix_sequences_dataset_id_split ON public.sequences USING btree (dataset_id, split);
CREATE INDEX ix_stories_sequence_id ON public.stories USING btree (sequence_id);
CREATE INDEX ix_stories_system_id_album ON public.stories USING btree (system_id, album);
CREATE INDEX ix_stories_system_id_sequence_id ON public.stories USING btree (system_id, sequence_id);
CREATE INDEX ix_votes_story_id ON public.votes USING btree (story_id);
ALTER TABLE ONLY public.annotators
    ADD CONSTRAINT fk_annotators_study_id FOREIGN KEY (study_id) REFERENCES public.studies(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.assignments
    ADD CONSTRAINT fk_assignments_annotator_id FOREIGN KEY (annotator_id) REFERENCES public.annotators(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.assignments
    ADD CONSTRAINT fk_assignments_item_id FOREIGN KEY (item_id) REFERENCES public.items(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.assignments
    ADD CONSTRAINT fk_assignments_sequence_id FOREIGN KEY (sequence_id) REFERENCES public.sequences(id);
ALTER TABLE ONLY public.audits
    ADD CONSTRAINT fk_audits_dataset_id FOREIGN KEY (dataset_id) REFERENCES public.datasets(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.candidates
    ADD CONSTRAINT fk_candidates_item_id FOREIGN KEY (item_id) REFERENCES public.items(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.candidates
    ADD CONSTRAINT fk_candidates_story_id FOREIGN KEY (story_id) REFERENCES public.stories(id);
ALTER TABLE ONLY public.imported_ratings
    ADD CONSTRAINT fk_imported_ratings_study_id FOREIGN KEY (study_id) REFERENCES public.studies(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.imported_scores
    ADD CONSTRAINT fk_imported_scores_study_id FOREIGN KEY (study_id) REFERENCES public.studies(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.imported_stories
    ADD CONSTRAINT fk_imported_stories_story_id FOREIGN KEY (story_id) REFERENCES public.stories(id);
ALTER TABLE ONLY public.imported_stories
    ADD CONSTRAINT fk_imported_stories_study_id FOREIGN KEY (study_id) REFERENCES public.studies(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.imported_votes
    ADD CONSTRAINT fk_imported_votes_study_id FOREIGN KEY (study_id) REFERENCES public.studies(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.items
    ADD CONSTRAINT fk_items_reference_id FOREIGN KEY (reference_id) REFERENCES public.stories(id);
ALTER TABLE ONLY public.items
    ADD CONSTRAINT fk_items_sequence_id FOREIGN KEY (sequence_id) REFERENCES public.sequences(id);
ALTER TABLE ONLY public.items
    ADD CONSTRAINT fk_items_study_id FOREIGN KEY (study_id) REFERENCES public.studies(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.photos
    ADD CONSTRAINT fk_photos_dataset_id FOREIGN KEY (dataset_id) REFERENCES public.datasets(id);
ALTER TABLE ONLY public.sequence_photos
    ADD CONSTRAINT fk_sequence_photos_photo_id FOREIGN KEY (photo_id) REFERENCES public.photos(id);
ALTER TABLE ONLY public.sequence_photos
    ADD CONSTRAINT fk_sequence_photos_sequence_id FOREIGN KEY (sequence_id) REFERENCES public.sequences(id);
ALTER TABLE ONLY public.sequences
    ADD CONSTRAINT fk_sequences_dataset_id FOREIGN KEY (dataset_id) REFERENCES public.datasets(id);
ALTER TABLE ONLY public.stories
    ADD CONSTRAINT fk_stories_sequence_id FOREIGN KEY (sequence_id) REFERENCES public.sequences(id);
ALTER TABLE ONLY public.stories
    ADD CONSTRAINT fk_stories_system_id FOREIGN KEY (system_id) REFERENCES public.systems(id);
ALTER TABLE ONLY public.story_scores
    ADD CONSTRAINT fk_story_scores_story_id FOREIGN KEY (story_id) REFERENCES public.stories(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.studies
    ADD CONSTRAINT fk_studies_dataset_id FOREIGN KEY (dataset_id) REFERENCES public.datasets(id);
ALTER TABLE ONLY public.system_scores
    ADD CONSTRAINT fk_system_scores_system_id FOREIGN KEY (system_id) REFERENCES public.systems(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.systems
    ADD CONSTRAINT fk_systems_dataset_id FOREIGN KEY (dataset_id) REFERENCES public.datasets(id);
ALTER TABLE ONLY public.votes
    ADD CONSTRAINT fk_votes_assignment_id FOREIGN KEY (assignment_id) REFERENCES public.assignments(id) ON DELETE CASCADE;
ALTER TABLE ONLY public.votes
    ADD CONSTRAINT fk_votes_story_id FOREIGN KEY (story_id) REFERENCES public.stories(id);
