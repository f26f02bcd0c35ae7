"""Learn a query from example values.

`finding` locates each value on its page, and `groups` the records that are like the example rows. `lists`
gives the ways to name those, `routes` the ways to reach a box, and `patterns` those to cut a value from it.
`rules` tries them on the reference executor, cheapest first by `weights`. `learner` checks the best on the
compiled engine, and `doubts` words what the user should check.
"""

from raq2sql.jobs.learn.examples import Example, Pointer
from raq2sql.jobs.learn.learner import Learned, learn_on

__all__ = ["Example", "Learned", "Pointer", "learn_on"]
