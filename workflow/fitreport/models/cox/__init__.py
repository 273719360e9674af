"""Cox models: the recipe, its fit to each kind of event, and the risks that its equation gives."""
