"""The synthetic demo corpus: people who steer a robot, some of them annoyed."""
