"""What a criterion means, read once into a tree that every feature computes from."""
