"""The pretrained networks behind metrics. Torch loads on first use."""
