from . import demo as demo
from . import mcp as mcp
from . import views as views
