"""Trains a policy for 2048 with sb3-contrib's MaskablePPO, in about two minutes on a CPU.

pip install ".[gym]" sb3-contrib
python examples/ppo/train.py agents/ppo
pentacade bench 2048 --agent agents/ppo --agent random
pentacade serve --agents agents
"""

import shutil
import sys
from pathlib import Path

import gymnasium
import numpy as np
import torch
from sb3_contrib import MaskablePPO
from stable_baselines3.common.vec_env import VecEnv, VecMonitor, VecNormalize

STEPS = 2_000_000


class Batched(VecEnv):
    """The compiled environment, with Stable-Baselines3's interface. It is faster than `make_vec_env`."""

    def __init__(self, name, count):
        self.envs = gymnasium.make_vec(name, count, autoreset_mode="SameStep")
        super().__init__(count, self.envs.single_observation_space, self.envs.single_action_space)

    def reset(self):
        seeds, self._seeds = self._seeds, [None] * self.num_envs
        return self.envs.reset(seed=seeds)[0]

    def step_async(self, actions):
        self.actions = actions

    def step_wait(self):
        observations, rewards, terminated, truncated, info = self.envs.step(self.actions)
        infos = [{} for _ in range(self.num_envs)]
        for game in np.flatnonzero(terminated | truncated):
            infos[game] = {
                "terminal_observation": info["final_obs"][game],
                "TimeLimit.truncated": truncated[game],
            }
        return observations, rewards, terminated | truncated, infos

    def env_method(self, name, indices=None):
        return getattr(self.envs, name)()

    def get_attr(self, name, indices=None):
        return [getattr(self.envs, name)] * self.num_envs

    def set_attr(self, name, value, indices=None):
        setattr(self.envs, name, value)

    def env_is_wrapped(self, wrapper_class, indices=None):
        return [False] * self.num_envs

    def close(self):
        self.envs.close()


def train():
    envs = VecNormalize(VecMonitor(Batched("pentacade:pentacade/2048-v0", 256)), norm_obs=False)
    model = MaskablePPO(
        "MlpPolicy",
        envs,
        policy_kwargs={"net_arch": [128, 128], "activation_fn": torch.nn.ReLU},
        learning_rate=lambda remaining: 2e-3 * remaining,
        n_steps=32,
        batch_size=1024,
        n_epochs=2,
        gae_lambda=0.8,
        seed=1,
        device="cpu",
        verbose=1,
    )
    return model.learn(STEPS, log_interval=25).policy


def save(policy, folder):
    """Writes plain arrays, so that the agent needs neither PyTorch nor a pickle."""
    layers = [*policy.mlp_extractor.policy_net[::2], policy.action_net]
    folder.mkdir(parents=True, exist_ok=True)
    np.savez(
        folder / "weights.npz", *(each.detach().numpy() for layer in layers for each in layer.parameters())
    )
    shutil.copy(Path(__file__).with_name("player.py"), folder / "agent.py")
    print(f"Saved the agent in {folder}")


if __name__ == "__main__":
    save(train(), Path(sys.argv[1] if sys.argv[1:] else "agents/ppo"))
