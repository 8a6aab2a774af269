"""What each link is: a definition or a hypothesis to be filed, or a claim to be judged."""
