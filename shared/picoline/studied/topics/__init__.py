"""Finding a topic, such as "dialysis", in the words of a criterion."""
