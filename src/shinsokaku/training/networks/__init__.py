"""Training the shipped networks, in PyTorch on the CPU."""
