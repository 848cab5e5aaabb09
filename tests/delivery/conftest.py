from routine import chat as chat
from routine import empty_store as empty_store
from routine import mail as mail
from routine import migrated as migrated
from routine import mornings as mornings
from routine import online as online
from routine import open_mornings as open_mornings
