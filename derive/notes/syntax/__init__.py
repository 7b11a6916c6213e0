"""From a formula to chains of syntax trees. Nothing here knows the model."""
