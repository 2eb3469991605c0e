"""What features may ask of the outside world. Adapters implement these; `wiring` picks them."""
