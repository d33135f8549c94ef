"""The default learner. Start with `process`, `blend` and `queries`."""

from .learner import recommended, recommended_classifier, strategy_and_classifier
