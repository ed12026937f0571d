from hypothesis import HealthCheck, settings

# Seeded and quick by default. `--hypothesis-profile=thorough` searches for longer, at random.
_shared = {"deadline": None, "database": None, "suppress_health_check": list(HealthCheck)}
settings.register_profile("quick", max_examples=60, derandomize=True, **_shared)
settings.register_profile("thorough", max_examples=2000, derandomize=False, **_shared)
settings.load_profile("quick")
