"""Adversarial reward learning, as in the paper and with a grounded reward."""

from torch import Tensor

from storyjury.engine.training.adversarial import Adversarial
from storyjury.engine.training.examples import Batch


class Arel(Adversarial):
    def critic_loss(self, human: Tensor, machine: Tensor) -> Tensor:
        # Eq. 8, E_data[R] - E_policy[R], is maximised.
        return self.policy_reward(machine) - self.policy_reward(human)

    def policy_reward(self, logits: Tensor) -> Tensor:
        rewards: Tensor = self.critic.activation(logits)
        return rewards


class GroundedArel(Arel):
    def mismatch_loss(self, batch: Batch, human_sentences: Tensor, human: Tensor) -> Tensor:
        """Eq. 8 again, with people's sentences under the wrong photos as the fakes."""
        wrong = self.critic.crossed_logits(human_sentences, batch.strangers)
        return self.critic_loss(human[:, None], wrong).mean(1)
