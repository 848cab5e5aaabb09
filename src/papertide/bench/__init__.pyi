from . import coldstart as coldstart
from . import jsonl as jsonl
from . import methods as methods
from . import plots as plots
from . import question_sets as question_sets
from . import questions as questions
from . import replay as replay
from . import stream as stream
