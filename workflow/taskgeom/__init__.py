"""Task geometry in recurrent networks and in prefrontal cortex."""
