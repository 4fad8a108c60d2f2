"""HSRL's mixed Worker loss (eqs. 9 to 11), rewarded by sentence-level CIDEr."""

from functools import cached_property

from torch import Tensor

from storyjury.engine.models.rollout import Rollout, greedy
from storyjury.engine.models.storyteller import evaluating
from storyjury.engine.training.examples import Batch
from storyjury.engine.training.objective import Objective, Outcome, Reading
from storyjury.engine.training.rewards import SentenceReward


def self_critical(rollout: Rollout, sampled_rewards: Tensor, greedy_rewards: Tensor) -> Tensor:
    """Eq. 10 with its sign mended: a sample that beats the greedy sentence is made likelier."""
    return -((sampled_rewards - greedy_rewards) * rollout.sentence_log_probs()).sum()


class SelfCritical(Objective):
    @cached_property
    def _reward(self) -> SentenceReward:
        return SentenceReward(self.examples)

    def forward(self, batch: Batch, step: int) -> Outcome:
        return self.mixed_loss(batch, self.read(batch), step)

    def mixed_loss(self, batch: Batch, reading: Reading, step: int) -> Outcome:
        """Sample and greedy sentence share one history: people's earlier sentences."""
        decoder, (plan, gates, cross_entropy) = self.networks.storyteller.decoder, reading
        rollout = self.sample(batch, gates, plan.state)
        with evaluating(decoder):
            best_guess = greedy(decoder, gates, plan.state, self.rules)
        rewards, greedy_rewards = (
            self._reward(batch, rollout.words),
            self._reward(batch, best_guess),
        )
        reinforcement = self_critical(rollout, rewards, greedy_rewards) / batch.token_count
        gamma = self.settings.rl_weight * min(1, 2 * (step + 1) / self.stage.steps)
        return Outcome(
            gamma * reinforcement + (1 - gamma) * cross_entropy,
            {
                "cross_entropy": cross_entropy,
                "reward": rewards.mean(),
                "greedy_reward": greedy_rewards.mean(),
                "entropy": rollout.entropy(),
            },
        )
