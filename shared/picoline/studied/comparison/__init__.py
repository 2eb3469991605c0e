"""What each trial says about each topic: required, excluded, restricted, allowed or not stated."""
