"""Study 2: goal and uncertainty in the choices of people and agents, and in prefrontal BOLD."""
