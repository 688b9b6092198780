"""Scripts and test rigs for working on genmanifests. None of this ships in the wheel."""
