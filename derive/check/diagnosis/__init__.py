"""Why a step fails and what would repair it, and warnings on steps that hold."""
