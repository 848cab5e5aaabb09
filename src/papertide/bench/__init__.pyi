from . import coldstart as coldstart
from . import jsonl as jsonl
from . import methods as methods
from . import plots as plots
from . import replay as replay
from . import stream as stream
