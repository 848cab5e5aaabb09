BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0010');
CREATE TABLE arrivals (
	id INTEGER NOT NULL, 
	paper_id TEXT NOT NULL, 
	CONSTRAINT pk_arrivals PRIMARY KEY (id)
);
CREATE TABLE attention (
	day DATE NOT NULL, 
	paper_id TEXT NOT NULL, 
	upvotes INTEGER NOT NULL, 
	CONSTRAINT pk_attention PRIMARY KEY (day, paper_id)
);
CREATE TABLE author_keys (
	author_id TEXT NOT NULL, 
	"key" TEXT, 
	waiting BOOLEAN DEFAULT 1 NOT NULL, 
	CONSTRAINT pk_author_keys PRIMARY KEY (author_id), 
	CONSTRAINT fk_author_keys_author_id FOREIGN KEY(author_id) REFERENCES authors (id) ON DELETE CASCADE
);
INSERT INTO "author_keys" VALUES('2403.00000/adaquill1','a quill',0);
INSERT INTO "author_keys" VALUES('2403.00000/boreed1','b reed',0);
CREATE TABLE authored_works (
	author_id TEXT NOT NULL, 
	work_id TEXT NOT NULL, 
	CONSTRAINT pk_authored_works PRIMARY KEY (author_id, work_id)
);
CREATE TABLE authors (
	placeholder BOOLEAN NOT NULL, 
	modified DATETIME, 
	id TEXT NOT NULL, 
	name TEXT NOT NULL, 
	source TEXT NOT NULL, 
	homepage TEXT NOT NULL, 
	email TEXT NOT NULL, 
	affiliation TEXT NOT NULL, 
	dblp TEXT NOT NULL, 
	venue TEXT NOT NULL, 
	imported TEXT, met DATETIME, 
	CONSTRAINT pk_authors PRIMARY KEY (id)
);
INSERT INTO "authors" VALUES(0,NULL,'2403.00000/adaquill1','Ada Quill','byline','','','','','',NULL,NULL);
INSERT INTO "authors" VALUES(0,NULL,'2403.00000/boreed1','Bo Reed','byline','','','','','',NULL,NULL);
CREATE TABLE catalogued_works (
	work_id TEXT NOT NULL, 
	paper_id TEXT NOT NULL, 
	cites JSON NOT NULL, 
	institutions JSON NOT NULL, 
	citations INTEGER NOT NULL, 
	counted DATE NOT NULL, 
	CONSTRAINT pk_catalogued_works PRIMARY KEY (work_id), 
	CONSTRAINT fk_catalogued_works_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE CASCADE
);
CREATE TABLE categories (
	placeholder BOOLEAN NOT NULL, 
	id TEXT NOT NULL, 
	description TEXT NOT NULL, 
	number TEXT NOT NULL, 
	imported TEXT, 
	CONSTRAINT pk_categories PRIMARY KEY (id)
);
CREATE TABLE changes (
	revision_id TEXT, 
	before_id TEXT, 
	after_id TEXT, 
	placeholder BOOLEAN NOT NULL, 
	position BIGINT, 
	similarity FLOAT NOT NULL, 
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	imported TEXT, 
	CONSTRAINT pk_changes PRIMARY KEY (id), 
	CONSTRAINT fk_changes_revision_id FOREIGN KEY(revision_id) REFERENCES revisions (id) ON DELETE CASCADE, 
	CONSTRAINT fk_changes_before_id FOREIGN KEY(before_id) REFERENCES paragraphs (id) ON DELETE SET NULL, 
	CONSTRAINT fk_changes_after_id FOREIGN KEY(after_id) REFERENCES paragraphs (id) ON DELETE SET NULL
);
CREATE TABLE channels (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	reader_id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	destination TEXT NOT NULL, 
	secret_address TEXT NOT NULL, for_lab BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT uq_channels_reader_id_name UNIQUE (reader_id, name), 
	CONSTRAINT fk_channels_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id)
);
CREATE TABLE citations (
	version_id TEXT, 
	paper_id TEXT, 
	placeholder BOOLEAN NOT NULL, 
	position BIGINT, 
	year BIGINT, 
	id TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	title TEXT NOT NULL, 
	resolved_by TEXT NOT NULL, 
	authors TEXT NOT NULL, 
	venue TEXT NOT NULL, 
	arxiv_id TEXT NOT NULL, 
	doi TEXT NOT NULL, 
	title_key TEXT NOT NULL, 
	text TEXT NOT NULL, 
	headings TEXT NOT NULL, 
	paragraphs TEXT NOT NULL, 
	imported TEXT, work_id TEXT CONSTRAINT fk_citations_work_id REFERENCES works (id) ON DELETE SET NULL, 
	CONSTRAINT pk_citations PRIMARY KEY (id), 
	CONSTRAINT fk_citations_version_id FOREIGN KEY(version_id) REFERENCES versions (id) ON DELETE CASCADE, 
	CONSTRAINT fk_citations_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE SET NULL
);
INSERT INTO "citations" VALUES('2403.00000v1',NULL,0,0,2020,'2403.00000v1/c0','floe','What a floe is made of','','["Ann Lee"]','','','','whatafloeismadeof','Ann Lee. What a floe is made of. 2020.','["Introduction"]','[0]',NULL,'lee-what-floe-is-8596');
INSERT INTO "citations" VALUES('2403.00000v1',NULL,0,1,2020,'2403.00000v1/c1','foam','What a foam is made of','','["Ann Lee"]','','','','whatafoamismadeof','Ann Lee. What a foam is made of. 2020.','["Introduction"]','[1]',NULL,'lee-what-foam-is-db37');
INSERT INTO "citations" VALUES('2403.00000v1',NULL,0,2,2020,'2403.00000v1/c2','silt','What a silt is made of','','["Ann Lee"]','','','','whatasiltismadeof','Ann Lee. What a silt is made of. 2020.','["Experiments"]','[2]',NULL,'lee-what-silt-is-abfb');
INSERT INTO "citations" VALUES('2403.00000v1',NULL,0,3,2020,'2403.00000v1/c3','tide','What a tide is made of','','["Ann Lee"]','','','','whatatideismadeof','Ann Lee. What a tide is made of. 2020.','["Experiments"]','[3]',NULL,'lee-what-tide-is-c6cb');
INSERT INTO "citations" VALUES('2403.00001v1',NULL,0,0,2020,'2403.00001v1/c0','dune','What a dune is made of','','["Ann Lee"]','','','','whataduneismadeof','Ann Lee. What a dune is made of. 2020.','["Introduction"]','[0]',NULL,'lee-what-dune-is-4ef4');
INSERT INTO "citations" VALUES('2403.00001v1',NULL,0,1,2020,'2403.00001v1/c1','kelp','What a kelp is made of','','["Ann Lee"]','','','','whatakelpismadeof','Ann Lee. What a kelp is made of. 2020.','["Introduction"]','[1]',NULL,'lee-what-kelp-is-fddd');
INSERT INTO "citations" VALUES('2403.00001v1',NULL,0,2,2020,'2403.00001v1/c2','tide','What a tide is made of','','["Ann Lee"]','','','','whatatideismadeof','Ann Lee. What a tide is made of. 2020.','["Experiments"]','[2]',NULL,'lee-what-tide-is-c6cb');
INSERT INTO "citations" VALUES('2403.00001v1',NULL,0,3,2020,'2403.00001v1/c3','foam','What a foam is made of','','["Ann Lee"]','','','','whatafoamismadeof','Ann Lee. What a foam is made of. 2020.','["Experiments"]','[3]',NULL,'lee-what-foam-is-db37');
INSERT INTO "citations" VALUES('2403.00002v1',NULL,0,0,2020,'2403.00002v1/c0','tide','What a tide is made of','','["Ann Lee"]','','','','whatatideismadeof','Ann Lee. What a tide is made of. 2020.','["Introduction"]','[0]',NULL,'lee-what-tide-is-c6cb');
INSERT INTO "citations" VALUES('2403.00002v1',NULL,0,1,2020,'2403.00002v1/c1','foam','What a foam is made of','','["Ann Lee"]','','','','whatafoamismadeof','Ann Lee. What a foam is made of. 2020.','["Introduction"]','[1]',NULL,'lee-what-foam-is-db37');
INSERT INTO "citations" VALUES('2403.00002v1',NULL,0,2,2020,'2403.00002v1/c2','floe','What a floe is made of','','["Ann Lee"]','','','','whatafloeismadeof','Ann Lee. What a floe is made of. 2020.','["Experiments"]','[2]',NULL,'lee-what-floe-is-8596');
INSERT INTO "citations" VALUES('2403.00002v1',NULL,0,3,2020,'2403.00002v1/c3','dune','What a dune is made of','','["Ann Lee"]','','','','whataduneismadeof','Ann Lee. What a dune is made of. 2020.','["Experiments"]','[3]',NULL,'lee-what-dune-is-4ef4');
INSERT INTO "citations" VALUES('2403.00003v1',NULL,0,0,2020,'2403.00003v1/c0','silt','What a silt is made of','','["Ann Lee"]','','','','whatasiltismadeof','Ann Lee. What a silt is made of. 2020.','["Introduction"]','[0]',NULL,'lee-what-silt-is-abfb');
INSERT INTO "citations" VALUES('2403.00003v1',NULL,0,1,2020,'2403.00003v1/c1','kelp','What a kelp is made of','','["Ann Lee"]','','','','whatakelpismadeof','Ann Lee. What a kelp is made of. 2020.','["Introduction"]','[1]',NULL,'lee-what-kelp-is-fddd');
INSERT INTO "citations" VALUES('2403.00003v1',NULL,0,2,2020,'2403.00003v1/c2','floe','What a floe is made of','','["Ann Lee"]','','','','whatafloeismadeof','Ann Lee. What a floe is made of. 2020.','["Experiments"]','[2]',NULL,'lee-what-floe-is-8596');
INSERT INTO "citations" VALUES('2403.00003v1',NULL,0,3,2020,'2403.00003v1/c3','reef','What a reef is made of','','["Ann Lee"]','','','','whatareefismadeof','Ann Lee. What a reef is made of. 2020.','["Experiments"]','[3]',NULL,'lee-what-reef-is-767e');
INSERT INTO "citations" VALUES('2403.00004v1',NULL,0,0,2020,'2403.00004v1/c0','silt','What a silt is made of','','["Ann Lee"]','','','','whatasiltismadeof','Ann Lee. What a silt is made of. 2020.','["Introduction"]','[0]',NULL,'lee-what-silt-is-abfb');
INSERT INTO "citations" VALUES('2403.00004v1',NULL,0,1,2020,'2403.00004v1/c1','dune','What a dune is made of','','["Ann Lee"]','','','','whataduneismadeof','Ann Lee. What a dune is made of. 2020.','["Introduction"]','[1]',NULL,'lee-what-dune-is-4ef4');
INSERT INTO "citations" VALUES('2403.00004v1',NULL,0,2,2020,'2403.00004v1/c2','tide','What a tide is made of','','["Ann Lee"]','','','','whatatideismadeof','Ann Lee. What a tide is made of. 2020.','["Experiments"]','[2]',NULL,'lee-what-tide-is-c6cb');
INSERT INTO "citations" VALUES('2403.00004v1',NULL,0,3,2020,'2403.00004v1/c3','foam','What a foam is made of','','["Ann Lee"]','','','','whatafoamismadeof','Ann Lee. What a foam is made of. 2020.','["Experiments"]','[3]',NULL,'lee-what-foam-is-db37');
INSERT INTO "citations" VALUES('2403.00005v1',NULL,0,0,2020,'2403.00005v1/c0','kelp','What a kelp is made of','','["Ann Lee"]','','','','whatakelpismadeof','Ann Lee. What a kelp is made of. 2020.','["Introduction"]','[0]',NULL,'lee-what-kelp-is-fddd');
INSERT INTO "citations" VALUES('2403.00005v1',NULL,0,1,2020,'2403.00005v1/c1','gale','What a gale is made of','','["Ann Lee"]','','','','whatagaleismadeof','Ann Lee. What a gale is made of. 2020.','["Introduction"]','[1]',NULL,'lee-what-gale-is-c697');
INSERT INTO "citations" VALUES('2403.00005v1',NULL,0,2,2020,'2403.00005v1/c2','dune','What a dune is made of','','["Ann Lee"]','','','','whataduneismadeof','Ann Lee. What a dune is made of. 2020.','["Experiments"]','[2]',NULL,'lee-what-dune-is-4ef4');
INSERT INTO "citations" VALUES('2403.00005v1',NULL,0,3,2020,'2403.00005v1/c3','foam','What a foam is made of','','["Ann Lee"]','','','','whatafoamismadeof','Ann Lee. What a foam is made of. 2020.','["Experiments"]','[3]',NULL,'lee-what-foam-is-db37');
INSERT INTO "citations" VALUES('2403.00006v1',NULL,0,0,2020,'2403.00006v1/c0','reef','What a reef is made of','','["Ann Lee"]','','','','whatareefismadeof','Ann Lee. What a reef is made of. 2020.','["Introduction"]','[0]',NULL,'lee-what-reef-is-767e');
INSERT INTO "citations" VALUES('2403.00006v1',NULL,0,1,2020,'2403.00006v1/c1','silt','What a silt is made of','','["Ann Lee"]','','','','whatasiltismadeof','Ann Lee. What a silt is made of. 2020.','["Introduction"]','[1]',NULL,'lee-what-silt-is-abfb');
INSERT INTO "citations" VALUES('2403.00006v1',NULL,0,2,2020,'2403.00006v1/c2','dune','What a dune is made of','','["Ann Lee"]','','','','whataduneismadeof','Ann Lee. What a dune is made of. 2020.','["Experiments"]','[2]',NULL,'lee-what-dune-is-4ef4');
INSERT INTO "citations" VALUES('2403.00006v1',NULL,0,3,2020,'2403.00006v1/c3','tide','What a tide is made of','','["Ann Lee"]','','','','whatatideismadeof','Ann Lee. What a tide is made of. 2020.','["Experiments"]','[3]',NULL,'lee-what-tide-is-c6cb');
INSERT INTO "citations" VALUES('2403.00007v1',NULL,0,0,2020,'2403.00007v1/c0','gale','What a gale is made of','','["Ann Lee"]','','','','whatagaleismadeof','Ann Lee. What a gale is made of. 2020.','["Introduction"]','[0]',NULL,'lee-what-gale-is-c697');
INSERT INTO "citations" VALUES('2403.00007v1',NULL,0,1,2020,'2403.00007v1/c1','reef','What a reef is made of','','["Ann Lee"]','','','','whatareefismadeof','Ann Lee. What a reef is made of. 2020.','["Introduction"]','[1]',NULL,'lee-what-reef-is-767e');
INSERT INTO "citations" VALUES('2403.00007v1',NULL,0,2,2020,'2403.00007v1/c2','silt','What a silt is made of','','["Ann Lee"]','','','','whatasiltismadeof','Ann Lee. What a silt is made of. 2020.','["Experiments"]','[2]',NULL,'lee-what-silt-is-abfb');
INSERT INTO "citations" VALUES('2403.00007v1',NULL,0,3,2020,'2403.00007v1/c3','tide','What a tide is made of','','["Ann Lee"]','','','','whatatideismadeof','Ann Lee. What a tide is made of. 2020.','["Experiments"]','[3]',NULL,'lee-what-tide-is-c6cb');
CREATE TABLE citing_papers (
	reader_id INTEGER NOT NULL, 
	paper_id TEXT NOT NULL, 
	cited JSON NOT NULL, 
	found DATE NOT NULL, 
	told DATE, 
	CONSTRAINT pk_citing_papers PRIMARY KEY (reader_id, paper_id), 
	CONSTRAINT fk_citing_papers_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id), 
	CONSTRAINT fk_citing_papers_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE CASCADE
);
CREATE TABLE consents (
	reader_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	is_given BOOLEAN NOT NULL, 
	changed_at DATETIME NOT NULL, 
	CONSTRAINT pk_consents PRIMARY KEY (reader_id, kind), 
	CONSTRAINT fk_consents_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id)
);
CREATE TABLE cursors (
	subscription TEXT NOT NULL, 
	complete_through DATE NOT NULL, 
	fetched_at DATETIME NOT NULL, 
	CONSTRAINT pk_cursors PRIMARY KEY (subscription)
);
CREATE TABLE daily_runs (
	id INTEGER NOT NULL, 
	reader_id INTEGER NOT NULL, 
	started DATETIME NOT NULL, 
	sent INTEGER NOT NULL, 
	reports INTEGER NOT NULL, 
	problems JSON NOT NULL, 
	finished DATETIME, 
	digest DATE, 
	CONSTRAINT pk_daily_runs PRIMARY KEY (id), 
	CONSTRAINT fk_daily_runs_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id)
);
CREATE TABLE deliveries (
	channel_id INTEGER NOT NULL, 
	message_id INTEGER NOT NULL, 
	reader_id INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	blocks_sent INTEGER NOT NULL, 
	problem TEXT NOT NULL, 
	queued_at DATETIME NOT NULL, 
	at DATETIME NOT NULL, 
	CONSTRAINT pk_deliveries PRIMARY KEY (channel_id, message_id), 
	CONSTRAINT fk_deliveries_channel_id FOREIGN KEY(channel_id) REFERENCES channels (id), 
	CONSTRAINT fk_deliveries_message_id FOREIGN KEY(message_id) REFERENCES messages (id), 
	CONSTRAINT fk_deliveries_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id)
);
CREATE TABLE digests (
	reader_id INTEGER NOT NULL, 
	day DATE NOT NULL, 
	first_day DATE NOT NULL, 
	last_arrival INTEGER NOT NULL, 
	made_at DATETIME NOT NULL, 
	body JSON NOT NULL, 
	inputs JSON NOT NULL, caught_up BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT pk_digests PRIMARY KEY (reader_id, day), 
	CONSTRAINT fk_digests_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id)
);
CREATE TABLE editions (
	number INTEGER NOT NULL, 
	token TEXT NOT NULL, 
	touched JSON, 
	CONSTRAINT pk_editions PRIMARY KEY (number)
);
INSERT INTO "editions" VALUES(1,'ba4745c0a8abc26b',NULL);
INSERT INTO "editions" VALUES(2,'490e5c96cc58ea40','["2403.00000"]');
INSERT INTO "editions" VALUES(3,'1cd3d73883b14d3f','["2403.00001"]');
INSERT INTO "editions" VALUES(4,'2787aa49635913b3','["2403.00002"]');
INSERT INTO "editions" VALUES(5,'58f082e5391bb81a','["2403.00003"]');
INSERT INTO "editions" VALUES(6,'e26076e9862dcb5b','["2403.00004"]');
INSERT INTO "editions" VALUES(7,'1e74dea86e2b424c','["2403.00005"]');
INSERT INTO "editions" VALUES(8,'0e92e1785c879483','["2403.00006"]');
INSERT INTO "editions" VALUES(9,'afc0d84e476d76d5','["2403.00007"]');
INSERT INTO "editions" VALUES(10,'ec02bee244eab573',NULL);
CREATE TABLE events (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	reader_id INTEGER NOT NULL, 
	day DATE NOT NULL, 
	at DATETIME NOT NULL, 
	body JSON NOT NULL, 
	CONSTRAINT fk_events_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id)
);
CREATE TABLE figure_citations (
	figure_id TEXT NOT NULL, 
	citation_id TEXT NOT NULL, 
	imported TEXT, 
	CONSTRAINT pk_figure_citations PRIMARY KEY (figure_id, citation_id), 
	CONSTRAINT fk_figure_citations_figure_id FOREIGN KEY(figure_id) REFERENCES figures (id) ON DELETE CASCADE, 
	CONSTRAINT fk_figure_citations_citation_id FOREIGN KEY(citation_id) REFERENCES citations (id) ON DELETE CASCADE
);
CREATE TABLE figures (
	version_id TEXT, 
	section_id TEXT, 
	placeholder BOOLEAN NOT NULL, 
	position BIGINT, 
	id TEXT NOT NULL, 
	caption TEXT NOT NULL, 
	label TEXT NOT NULL, 
	number TEXT NOT NULL, 
	images TEXT NOT NULL, 
	cites TEXT NOT NULL, 
	caption_latex TEXT NOT NULL, 
	description TEXT NOT NULL, 
	generated_by TEXT NOT NULL, 
	imported TEXT, 
	CONSTRAINT pk_figures PRIMARY KEY (id), 
	CONSTRAINT fk_figures_version_id FOREIGN KEY(version_id) REFERENCES versions (id) ON DELETE CASCADE, 
	CONSTRAINT fk_figures_section_id FOREIGN KEY(section_id) REFERENCES sections (id) ON DELETE SET NULL
);
INSERT INTO "figures" VALUES('2403.00000v1','2403.00000v1/s0',0,0,'2403.00000v1/f0','A floe seen.','f1','1','[]','[]','A floe seen.','','',NULL);
INSERT INTO "figures" VALUES('2403.00000v1','2403.00000v1/s0',0,1,'2403.00000v1/f1','A foam seen.','f2','2','[]','[]','A foam seen.','','',NULL);
INSERT INTO "figures" VALUES('2403.00001v1','2403.00001v1/s0',0,0,'2403.00001v1/f0','A dune seen.','f1','1','[]','[]','A dune seen.','','',NULL);
INSERT INTO "figures" VALUES('2403.00001v1','2403.00001v1/s0',0,1,'2403.00001v1/f1','A kelp seen.','f2','2','[]','[]','A kelp seen.','','',NULL);
INSERT INTO "figures" VALUES('2403.00002v1','2403.00002v1/s0',0,0,'2403.00002v1/f0','A tide seen.','f1','1','[]','[]','A tide seen.','','',NULL);
INSERT INTO "figures" VALUES('2403.00002v1','2403.00002v1/s0',0,1,'2403.00002v1/f1','A foam seen.','f2','2','[]','[]','A foam seen.','','',NULL);
INSERT INTO "figures" VALUES('2403.00003v1','2403.00003v1/s0',0,0,'2403.00003v1/f0','A silt seen.','f1','1','[]','[]','A silt seen.','','',NULL);
INSERT INTO "figures" VALUES('2403.00003v1','2403.00003v1/s0',0,1,'2403.00003v1/f1','A kelp seen.','f2','2','[]','[]','A kelp seen.','','',NULL);
INSERT INTO "figures" VALUES('2403.00004v1','2403.00004v1/s0',0,0,'2403.00004v1/f0','A silt seen.','f1','1','[]','[]','A silt seen.','','',NULL);
INSERT INTO "figures" VALUES('2403.00004v1','2403.00004v1/s0',0,1,'2403.00004v1/f1','A dune seen.','f2','2','[]','[]','A dune seen.','','',NULL);
INSERT INTO "figures" VALUES('2403.00005v1','2403.00005v1/s0',0,0,'2403.00005v1/f0','A kelp seen.','f1','1','[]','[]','A kelp seen.','','',NULL);
INSERT INTO "figures" VALUES('2403.00005v1','2403.00005v1/s0',0,1,'2403.00005v1/f1','A gale seen.','f2','2','[]','[]','A gale seen.','','',NULL);
INSERT INTO "figures" VALUES('2403.00006v1','2403.00006v1/s0',0,0,'2403.00006v1/f0','A reef seen.','f1','1','[]','[]','A reef seen.','','',NULL);
INSERT INTO "figures" VALUES('2403.00006v1','2403.00006v1/s0',0,1,'2403.00006v1/f1','A silt seen.','f2','2','[]','[]','A silt seen.','','',NULL);
INSERT INTO "figures" VALUES('2403.00007v1','2403.00007v1/s0',0,0,'2403.00007v1/f0','A gale seen.','f1','1','[]','[]','A gale seen.','','',NULL);
INSERT INTO "figures" VALUES('2403.00007v1','2403.00007v1/s0',0,1,'2403.00007v1/f1','A reef seen.','f2','2','[]','[]','A reef seen.','','',NULL);
CREATE TABLE former_authors (
	id TEXT NOT NULL, 
	author_id TEXT NOT NULL, 
	CONSTRAINT pk_former_authors PRIMARY KEY (id), 
	CONSTRAINT fk_former_authors_author_id FOREIGN KEY(author_id) REFERENCES authors (id) ON DELETE CASCADE
);
INSERT INTO "former_authors" VALUES('2403.00001/adaquill1','2403.00000/adaquill1');
INSERT INTO "former_authors" VALUES('2403.00001/boreed1','2403.00000/boreed1');
INSERT INTO "former_authors" VALUES('2403.00002/adaquill1','2403.00000/adaquill1');
INSERT INTO "former_authors" VALUES('2403.00002/boreed1','2403.00000/boreed1');
INSERT INTO "former_authors" VALUES('2403.00003/adaquill1','2403.00000/adaquill1');
INSERT INTO "former_authors" VALUES('2403.00003/boreed1','2403.00000/boreed1');
INSERT INTO "former_authors" VALUES('2403.00004/adaquill1','2403.00000/adaquill1');
INSERT INTO "former_authors" VALUES('2403.00004/boreed1','2403.00000/boreed1');
INSERT INTO "former_authors" VALUES('2403.00005/adaquill1','2403.00000/adaquill1');
INSERT INTO "former_authors" VALUES('2403.00005/boreed1','2403.00000/boreed1');
INSERT INTO "former_authors" VALUES('2403.00006/adaquill1','2403.00000/adaquill1');
INSERT INTO "former_authors" VALUES('2403.00006/boreed1','2403.00000/boreed1');
INSERT INTO "former_authors" VALUES('2403.00007/adaquill1','2403.00000/adaquill1');
INSERT INTO "former_authors" VALUES('2403.00007/boreed1','2403.00000/boreed1');
CREATE TABLE former_works (
	id TEXT NOT NULL, 
	work_id TEXT NOT NULL, 
	CONSTRAINT pk_former_works PRIMARY KEY (id), 
	CONSTRAINT fk_former_works_work_id FOREIGN KEY(work_id) REFERENCES works (id) ON DELETE CASCADE
);
CREATE TABLE holdings (
	reader_id INTEGER NOT NULL, 
	paper_id TEXT NOT NULL, 
	start INTEGER NOT NULL, 
	title TEXT NOT NULL, 
	added DATE, 
	interest TEXT NOT NULL, 
	is_waiting BOOLEAN NOT NULL, 
	CONSTRAINT pk_holdings PRIMARY KEY (reader_id, paper_id, start), 
	CONSTRAINT fk_holdings_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id), 
	CONSTRAINT fk_holdings_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id)
);
CREATE TABLE jobs (
	version_id TEXT, 
	time DATETIME NOT NULL, 
	source TEXT NOT NULL, 
	state TEXT NOT NULL, 
	detail TEXT NOT NULL, 
	CONSTRAINT pk_jobs PRIMARY KEY (source), 
	CONSTRAINT fk_jobs_version_id FOREIGN KEY(version_id) REFERENCES versions (id) ON DELETE CASCADE
);
INSERT INTO "jobs" VALUES('2403.00000v1','2026-03-04 09:00:00.000000','/papers/2403.00000v1.tex','done','');
INSERT INTO "jobs" VALUES('2403.00001v1','2026-03-04 09:00:00.000000','/papers/2403.00001v1.tex','done','');
INSERT INTO "jobs" VALUES('2403.00002v1','2026-03-04 09:00:00.000000','/papers/2403.00002v1.tex','done','');
INSERT INTO "jobs" VALUES('2403.00003v1','2026-03-04 09:00:00.000000','/papers/2403.00003v1.tex','done','');
INSERT INTO "jobs" VALUES('2403.00004v1','2026-03-04 09:00:00.000000','/papers/2403.00004v1.tex','done','');
INSERT INTO "jobs" VALUES('2403.00005v1','2026-03-04 09:00:00.000000','/papers/2403.00005v1.tex','done','');
INSERT INTO "jobs" VALUES('2403.00006v1','2026-03-04 09:00:00.000000','/papers/2403.00006v1.tex','done','');
INSERT INTO "jobs" VALUES('2403.00007v1','2026-03-04 09:00:00.000000','/papers/2403.00007v1.tex','done','');
CREATE TABLE link_secrets (
	reader_id INTEGER NOT NULL, 
	secret TEXT NOT NULL, 
	CONSTRAINT pk_link_secrets PRIMARY KEY (reader_id), 
	CONSTRAINT fk_link_secrets_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id)
);
CREATE TABLE listings (
	arrival INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	paper_id TEXT NOT NULL, 
	day DATE NOT NULL, 
	source TEXT NOT NULL, fetched_at DATETIME, 
	CONSTRAINT uq_listings_paper_id UNIQUE (paper_id), 
	CONSTRAINT fk_listings_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id)
);
CREATE TABLE marks (
	reader_id INTEGER NOT NULL, 
	paper_id TEXT NOT NULL, 
	state TEXT, 
	note TEXT NOT NULL, 
	changed_at DATETIME NOT NULL, 
	CONSTRAINT pk_marks PRIMARY KEY (reader_id, paper_id), 
	CONSTRAINT fk_marks_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id), 
	CONSTRAINT fk_marks_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id)
);
CREATE TABLE messages (
	id INTEGER NOT NULL, 
	reader_id INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	day DATE NOT NULL, 
	made_at DATETIME NOT NULL, 
	body JSON NOT NULL, 
	CONSTRAINT pk_messages PRIMARY KEY (id), 
	CONSTRAINT uq_messages_reader_id_kind_day UNIQUE (reader_id, kind, day), 
	CONSTRAINT fk_messages_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id)
);
CREATE TABLE paper_aliases (
	alias TEXT NOT NULL, 
	paper_id TEXT NOT NULL, 
	CONSTRAINT pk_paper_aliases PRIMARY KEY (alias), 
	CONSTRAINT fk_paper_aliases_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id)
);
INSERT INTO "paper_aliases" VALUES('2403.00000','2403.00000');
INSERT INTO "paper_aliases" VALUES('2403.00001','2403.00001');
INSERT INTO "paper_aliases" VALUES('2403.00002','2403.00002');
INSERT INTO "paper_aliases" VALUES('2403.00003','2403.00003');
INSERT INTO "paper_aliases" VALUES('2403.00004','2403.00004');
INSERT INTO "paper_aliases" VALUES('2403.00005','2403.00005');
INSERT INTO "paper_aliases" VALUES('2403.00006','2403.00006');
INSERT INTO "paper_aliases" VALUES('2403.00007','2403.00007');
CREATE TABLE paper_sketches (
	id TEXT NOT NULL, 
	sketch BLOB NOT NULL, 
	CONSTRAINT pk_paper_sketches PRIMARY KEY (id), 
	CONSTRAINT fk_paper_sketches_id FOREIGN KEY(id) REFERENCES papers (id) ON DELETE CASCADE
);
INSERT INTO "paper_sketches" VALUES('2403.00000',X'45E8301A0E46D94B72486A0B87231B066E0E642E2F9093660A492464EE48A1741B23D079F20EAF512B9F6E49C491A86D31FAD960D8D7A6484F44F74426C2F80BCFEF8723DBFB7411EABF514287619261380E2409789716B3');
INSERT INTO "paper_sketches" VALUES('2403.00001',X'713514502D0EA451E922E4316DBDC94D0A1F487BD7D528140A4924649FE9140F4AFA4978A2C2A74EF092A82159D909132E21D075881BAE579449312C4964F56075B67E45F30C14396330EA5504AE68204C41FF7E6060C4D1');
INSERT INTO "paper_sketches" VALUES('2403.00002',X'1A8D08138FE64165AB7AA626528DD80A5E6A1526AB01642B96069145C09A6E7987A405588B43C8747E28B979B1B26477235D21432FBAEC6FDAD19D62BB58BC50B7BF717C42D40071EE5397281B38E62526C2F80BBADBBD92');
INSERT INTO "paper_sketches" VALUES('2403.00003',X'D6F4B1500A4924644AFA4978A2C2A74EF092A821F20EAF51D6B5FC5996069145C7C9CE4E2C6E701C9705C6512E21D075881BAE579449312CD8D7A6486330EA5504AE682033FCE24A4C41FF7ECBBAF403E06F5E2DA9A3A199');
INSERT INTO "paper_sketches" VALUES('2403.00004',X'466A3F3BB05A4044BCBD8D68A0FB834DBDFCB62D2600AF2135DBB553393C787F257A765AB3FDCB5D2801D251EE539728F215990DAB552B4530A93249CFEF872340076D1DDBFB7411A3F23D05380E24099025F61C91E625D7');
INSERT INTO "paper_sketches" VALUES('2403.00005',X'9457152F1931547796E7B575B287370EBE60FA22674A9B0C9E6DD62AE731276F35DBB553393C787F169C09166EDCC93DC53F6062C9D8AD4E9F71E744BB58BC50B7BF717C607B002AEE539728E8E47D054A99FD325599E7EC');
INSERT INTO "paper_sketches" VALUES('2403.00006',X'71351450487F03452D0EA4510A1F487B46954E415AD340646F3883700A492464A2C2A74EEE48A174F20EAF51E8EFA53EFCB86627B032601DAC746E38881BAE57C491A86DD8D7A648D7FCFA26CBBAF403CFEF872373722CEC');
INSERT INTO "paper_sketches" VALUES('2403.00007',X'7705F21A4EF5B4573EC26C31F49D550EB46C8A6A2F9093664964F56075B67E45F30C1439B3FDCB5D2801D2516330EA5504AE6820445FB744DFA3AE484C41FF7E0CB0201A974C3916B9600A5B229C13579025F61C6D03C2FB');
CREATE TABLE paper_titles (
	paper_id TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	CONSTRAINT pk_paper_titles PRIMARY KEY (paper_id), 
	CONSTRAINT fk_paper_titles_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE CASCADE
);
INSERT INTO "paper_titles" VALUES('2403.00000','seastudy0');
INSERT INTO "paper_titles" VALUES('2403.00001','seastudy1');
INSERT INTO "paper_titles" VALUES('2403.00002','seastudy2');
INSERT INTO "paper_titles" VALUES('2403.00003','seastudy3');
INSERT INTO "paper_titles" VALUES('2403.00004','seastudy4');
INSERT INTO "paper_titles" VALUES('2403.00005','seastudy5');
INSERT INTO "paper_titles" VALUES('2403.00006','seastudy6');
INSERT INTO "paper_titles" VALUES('2403.00007','seastudy7');
CREATE TABLE papers (
	id TEXT NOT NULL, 
	title TEXT NOT NULL, 
	abstract TEXT NOT NULL, 
	source TEXT NOT NULL, 
	doi TEXT NOT NULL, 
	url TEXT NOT NULL, 
	pdf_url TEXT NOT NULL, 
	comment TEXT NOT NULL, 
	venue TEXT NOT NULL, 
	authors JSON NOT NULL, 
	categories JSON NOT NULL, 
	institutions JSON NOT NULL, 
	date DATE, 
	version INTEGER, 
	CONSTRAINT pk_papers PRIMARY KEY (id)
);
INSERT INTO "papers" VALUES('2403.00000','Sea study 0','Marsh cove shore sail channel sail current sail harbour delta strait chart sail rope lagoon pier shore depth cove crew ferry crew pier pier island anchor current rope hull ferry gauge gauge.','library','','','','','','["Ada Quill", "Bo Reed"]','[]','[]','2024-03-31',NULL);
INSERT INTO "papers" VALUES('2403.00001','Sea study 1','Buoy depth shore sail inlet ferry ferry inlet chart current keel crew crew lagoon cliff channel beacon harbour keel marsh marsh chart harbour strait delta depth hull marsh cove gauge rope current.','library','','','','','','["Ada Quill", "Bo Reed"]','[]','[]','2024-03-31',NULL);
INSERT INTO "papers" VALUES('2403.00002','Sea study 2','Buoy pier beacon pier inlet channel ferry lagoon anchor inlet estuary mast estuary current inlet crew island strait keel island sail cove rope inlet current harbour depth shoal channel gauge mast rope.','library','','','','','','["Ada Quill", "Bo Reed"]','[]','[]','2024-03-31',NULL);
INSERT INTO "papers" VALUES('2403.00003','Sea study 3','Lagoon rope hull chart inlet ferry crew chart sail keel marsh sail crew rope buoy pier delta marsh gauge sail shore rope harbour mast ferry inlet estuary keel estuary shoal sail island.','library','','','','','','["Ada Quill", "Bo Reed"]','[]','[]','2024-03-31',NULL);
INSERT INTO "papers" VALUES('2403.00004','Sea study 4','Mast beacon crew rope shoal shoal sail current cliff harbour buoy shoal shore keel shore harbour sail mast chart shoal cove lagoon cliff strait depth pier shoal shoal inlet delta hull pier.','library','','','','','','["Ada Quill", "Bo Reed"]','[]','[]','2024-03-31',NULL);
INSERT INTO "papers" VALUES('2403.00005','Sea study 5','Depth strait pier mast pier anchor mast harbour anchor island depth hull channel rope beacon strait harbour shore beacon keel marsh current island gauge harbour crew hull delta island harbour pier chart.','library','','','','','','["Ada Quill", "Bo Reed"]','[]','[]','2024-03-31',NULL);
INSERT INTO "papers" VALUES('2403.00006','Sea study 6','Island ferry cove harbour channel channel chart sail pier rope crew channel marsh keel beacon pier shoal keel delta current sail inlet ferry keel mast chart pier delta lagoon crew cliff current.','library','','','','','','["Ada Quill", "Bo Reed"]','[]','[]','2024-03-31',NULL);
INSERT INTO "papers" VALUES('2403.00007','Sea study 7','Mast inlet hull rope island shore depth gauge cove shore inlet marsh buoy beacon marsh crew current shoal hull harbour estuary cliff cove current sail keel shoal rope harbour shoal inlet keel.','library','','','','','','["Ada Quill", "Bo Reed"]','[]','[]','2024-03-31',NULL);
CREATE TABLE paragraph_citations (
	paragraph_id TEXT NOT NULL, 
	citation_id TEXT NOT NULL, 
	imported TEXT, 
	CONSTRAINT pk_paragraph_citations PRIMARY KEY (paragraph_id, citation_id), 
	CONSTRAINT fk_paragraph_citations_paragraph_id FOREIGN KEY(paragraph_id) REFERENCES paragraphs (id) ON DELETE CASCADE, 
	CONSTRAINT fk_paragraph_citations_citation_id FOREIGN KEY(citation_id) REFERENCES citations (id) ON DELETE CASCADE
);
INSERT INTO "paragraph_citations" VALUES('2403.00000v1/p0','2403.00000v1/c0',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00000v1/p1','2403.00000v1/c1',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00000v1/p2','2403.00000v1/c2',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00000v1/p3','2403.00000v1/c3',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00001v1/p0','2403.00001v1/c0',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00001v1/p1','2403.00001v1/c1',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00001v1/p2','2403.00001v1/c2',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00001v1/p3','2403.00001v1/c3',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00002v1/p0','2403.00002v1/c0',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00002v1/p1','2403.00002v1/c1',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00002v1/p2','2403.00002v1/c2',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00002v1/p3','2403.00002v1/c3',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00003v1/p0','2403.00003v1/c0',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00003v1/p1','2403.00003v1/c1',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00003v1/p2','2403.00003v1/c2',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00003v1/p3','2403.00003v1/c3',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00004v1/p0','2403.00004v1/c0',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00004v1/p1','2403.00004v1/c1',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00004v1/p2','2403.00004v1/c2',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00004v1/p3','2403.00004v1/c3',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00005v1/p0','2403.00005v1/c0',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00005v1/p1','2403.00005v1/c1',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00005v1/p2','2403.00005v1/c2',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00005v1/p3','2403.00005v1/c3',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00006v1/p0','2403.00006v1/c0',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00006v1/p1','2403.00006v1/c1',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00006v1/p2','2403.00006v1/c2',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00006v1/p3','2403.00006v1/c3',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00007v1/p0','2403.00007v1/c0',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00007v1/p1','2403.00007v1/c1',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00007v1/p2','2403.00007v1/c2',NULL);
INSERT INTO "paragraph_citations" VALUES('2403.00007v1/p3','2403.00007v1/c3',NULL);
CREATE TABLE paragraph_figures (
	paragraph_id TEXT NOT NULL, 
	figure_id TEXT NOT NULL, 
	imported TEXT, 
	CONSTRAINT pk_paragraph_figures PRIMARY KEY (paragraph_id, figure_id), 
	CONSTRAINT fk_paragraph_figures_paragraph_id FOREIGN KEY(paragraph_id) REFERENCES paragraphs (id) ON DELETE CASCADE, 
	CONSTRAINT fk_paragraph_figures_figure_id FOREIGN KEY(figure_id) REFERENCES figures (id) ON DELETE CASCADE
);
INSERT INTO "paragraph_figures" VALUES('2403.00000v1/p0','2403.00000v1/f0',NULL);
INSERT INTO "paragraph_figures" VALUES('2403.00000v1/p1','2403.00000v1/f1',NULL);
INSERT INTO "paragraph_figures" VALUES('2403.00001v1/p0','2403.00001v1/f0',NULL);
INSERT INTO "paragraph_figures" VALUES('2403.00001v1/p1','2403.00001v1/f1',NULL);
INSERT INTO "paragraph_figures" VALUES('2403.00002v1/p0','2403.00002v1/f0',NULL);
INSERT INTO "paragraph_figures" VALUES('2403.00002v1/p1','2403.00002v1/f1',NULL);
INSERT INTO "paragraph_figures" VALUES('2403.00003v1/p0','2403.00003v1/f0',NULL);
INSERT INTO "paragraph_figures" VALUES('2403.00003v1/p1','2403.00003v1/f1',NULL);
INSERT INTO "paragraph_figures" VALUES('2403.00004v1/p0','2403.00004v1/f0',NULL);
INSERT INTO "paragraph_figures" VALUES('2403.00004v1/p1','2403.00004v1/f1',NULL);
INSERT INTO "paragraph_figures" VALUES('2403.00005v1/p0','2403.00005v1/f0',NULL);
INSERT INTO "paragraph_figures" VALUES('2403.00005v1/p1','2403.00005v1/f1',NULL);
INSERT INTO "paragraph_figures" VALUES('2403.00006v1/p0','2403.00006v1/f0',NULL);
INSERT INTO "paragraph_figures" VALUES('2403.00006v1/p1','2403.00006v1/f1',NULL);
INSERT INTO "paragraph_figures" VALUES('2403.00007v1/p0','2403.00007v1/f0',NULL);
INSERT INTO "paragraph_figures" VALUES('2403.00007v1/p1','2403.00007v1/f1',NULL);
CREATE TABLE paragraph_references (
	paragraph_id TEXT NOT NULL, 
	section_id TEXT, 
	label TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	imported TEXT, 
	CONSTRAINT pk_paragraph_references PRIMARY KEY (paragraph_id, label), 
	CONSTRAINT fk_paragraph_references_paragraph_id FOREIGN KEY(paragraph_id) REFERENCES paragraphs (id) ON DELETE CASCADE, 
	CONSTRAINT fk_paragraph_references_section_id FOREIGN KEY(section_id) REFERENCES sections (id) ON DELETE SET NULL
);
INSERT INTO "paragraph_references" VALUES('2403.00000v1/p0',NULL,'f1','figure',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00000v1/p1',NULL,'f2','figure',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00000v1/p2',NULL,'t1','table',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00000v1/p3',NULL,'t2','table',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00001v1/p0',NULL,'f1','figure',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00001v1/p1',NULL,'f2','figure',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00001v1/p2',NULL,'t1','table',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00001v1/p3',NULL,'t2','table',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00002v1/p0',NULL,'f1','figure',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00002v1/p1',NULL,'f2','figure',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00002v1/p2',NULL,'t1','table',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00002v1/p3',NULL,'t2','table',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00003v1/p0',NULL,'f1','figure',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00003v1/p1',NULL,'f2','figure',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00003v1/p2',NULL,'t1','table',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00003v1/p3',NULL,'t2','table',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00004v1/p0',NULL,'f1','figure',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00004v1/p1',NULL,'f2','figure',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00004v1/p2',NULL,'t1','table',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00004v1/p3',NULL,'t2','table',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00005v1/p0',NULL,'f1','figure',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00005v1/p1',NULL,'f2','figure',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00005v1/p2',NULL,'t1','table',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00005v1/p3',NULL,'t2','table',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00006v1/p0',NULL,'f1','figure',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00006v1/p1',NULL,'f2','figure',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00006v1/p2',NULL,'t1','table',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00006v1/p3',NULL,'t2','table',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00007v1/p0',NULL,'f1','figure',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00007v1/p1',NULL,'f2','figure',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00007v1/p2',NULL,'t1','table',NULL);
INSERT INTO "paragraph_references" VALUES('2403.00007v1/p3',NULL,'t2','table',NULL);
CREATE TABLE paragraph_tables (
	paragraph_id TEXT NOT NULL, 
	table_id TEXT NOT NULL, 
	imported TEXT, 
	CONSTRAINT pk_paragraph_tables PRIMARY KEY (paragraph_id, table_id), 
	CONSTRAINT fk_paragraph_tables_paragraph_id FOREIGN KEY(paragraph_id) REFERENCES paragraphs (id) ON DELETE CASCADE, 
	CONSTRAINT fk_paragraph_tables_table_id FOREIGN KEY(table_id) REFERENCES tables (id) ON DELETE CASCADE
);
INSERT INTO "paragraph_tables" VALUES('2403.00000v1/p2','2403.00000v1/t0',NULL);
INSERT INTO "paragraph_tables" VALUES('2403.00000v1/p3','2403.00000v1/t1',NULL);
INSERT INTO "paragraph_tables" VALUES('2403.00001v1/p2','2403.00001v1/t0',NULL);
INSERT INTO "paragraph_tables" VALUES('2403.00001v1/p3','2403.00001v1/t1',NULL);
INSERT INTO "paragraph_tables" VALUES('2403.00002v1/p2','2403.00002v1/t0',NULL);
INSERT INTO "paragraph_tables" VALUES('2403.00002v1/p3','2403.00002v1/t1',NULL);
INSERT INTO "paragraph_tables" VALUES('2403.00003v1/p2','2403.00003v1/t0',NULL);
INSERT INTO "paragraph_tables" VALUES('2403.00003v1/p3','2403.00003v1/t1',NULL);
INSERT INTO "paragraph_tables" VALUES('2403.00004v1/p2','2403.00004v1/t0',NULL);
INSERT INTO "paragraph_tables" VALUES('2403.00004v1/p3','2403.00004v1/t1',NULL);
INSERT INTO "paragraph_tables" VALUES('2403.00005v1/p2','2403.00005v1/t0',NULL);
INSERT INTO "paragraph_tables" VALUES('2403.00005v1/p3','2403.00005v1/t1',NULL);
INSERT INTO "paragraph_tables" VALUES('2403.00006v1/p2','2403.00006v1/t0',NULL);
INSERT INTO "paragraph_tables" VALUES('2403.00006v1/p3','2403.00006v1/t1',NULL);
INSERT INTO "paragraph_tables" VALUES('2403.00007v1/p2','2403.00007v1/t0',NULL);
INSERT INTO "paragraph_tables" VALUES('2403.00007v1/p3','2403.00007v1/t1',NULL);
CREATE TABLE paragraphs (
	version_id TEXT, 
	section_id TEXT, 
	placeholder BOOLEAN NOT NULL, 
	position BIGINT, 
	place BIGINT, 
	id TEXT NOT NULL, 
	text TEXT NOT NULL, 
	heading TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	mentions TEXT NOT NULL, 
	latex TEXT NOT NULL, 
	imported TEXT, equations TEXT DEFAULT '[]' NOT NULL, 
	CONSTRAINT pk_paragraphs PRIMARY KEY (id), 
	CONSTRAINT fk_paragraphs_version_id FOREIGN KEY(version_id) REFERENCES versions (id) ON DELETE CASCADE, 
	CONSTRAINT fk_paragraphs_section_id FOREIGN KEY(section_id) REFERENCES sections (id) ON DELETE SET NULL
);
INSERT INTO "paragraphs" VALUES('2403.00000v1','2403.00000v1/s0',0,0,0,'2403.00000v1/p0','Inlet hull cliff crew crew rope marsh harbour harbour rope marsh harbour depth inlet anchor delta rope cove lagoon lagoon estuary delta estuary buoy inlet beacon depth shoal estuary estuary current shoal. The floe [1] matters in Figure 1.','Introduction','prose','[{"kind":"citation","key":"floe","start":215,"end":216,"target":0},{"kind":"figure","key":"f1","start":236,"end":237,"target":0}]','Inlet hull cliff crew crew rope marsh harbour harbour rope marsh harbour depth inlet anchor delta rope cove lagoon lagoon estuary delta estuary buoy inlet beacon depth shoal estuary estuary current shoal. The floe \cite{floe} matters in Figure~\ref{f1}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00000v1','2403.00000v1/s0',0,1,1,'2403.00000v1/p1','Island gauge hull current sail shoal estuary buoy shoal ferry estuary anchor harbour mast sail chart sail delta anchor cove rope anchor shore keel beacon cove mast inlet anchor cliff crew cove. The foam [2] matters in Figure 2.','Introduction','prose','[{"kind":"citation","key":"foam","start":204,"end":205,"target":1},{"kind":"figure","key":"f2","start":225,"end":226,"target":1}]','Island gauge hull current sail shoal estuary buoy shoal ferry estuary anchor harbour mast sail chart sail delta anchor cove rope anchor shore keel beacon cove mast inlet anchor cliff crew cove. The foam \cite{foam} matters in Figure~\ref{f2}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00000v1','2403.00000v1/s1',0,2,0,'2403.00000v1/p2','Buoy delta beacon depth strait ferry sail rope cliff depth inlet sail chart channel gauge lagoon chart hull ferry channel chart chart channel shoal keel keel island gauge sail island buoy mast. The silt [3] matters in Table 1.','Experiments','prose','[{"kind":"citation","key":"silt","start":204,"end":205,"target":2},{"kind":"table","key":"t1","start":224,"end":225,"target":0}]','Buoy delta beacon depth strait ferry sail rope cliff depth inlet sail chart channel gauge lagoon chart hull ferry channel chart chart channel shoal keel keel island gauge sail island buoy mast. The silt \cite{silt} matters in Table~\ref{t1}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00000v1','2403.00000v1/s1',0,3,1,'2403.00000v1/p3','Cove buoy pier cliff chart shore delta crew harbour hull crew inlet shoal estuary rope shore buoy shoal ferry hull pier pier hull strait sail delta marsh anchor hull depth ferry rope. The tide [4] matters in Table 2.','Experiments','prose','[{"kind":"citation","key":"tide","start":194,"end":195,"target":3},{"kind":"table","key":"t2","start":214,"end":215,"target":1}]','Cove buoy pier cliff chart shore delta crew harbour hull crew inlet shoal estuary rope shore buoy shoal ferry hull pier pier hull strait sail delta marsh anchor hull depth ferry rope. The tide \cite{tide} matters in Table~\ref{t2}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00001v1','2403.00001v1/s0',0,0,0,'2403.00001v1/p0','Depth inlet hull beacon buoy mast strait current island channel shoal hull pier island ferry strait buoy delta depth rope inlet crew channel beacon harbour current chart island anchor current harbour rope. The dune [1] matters in Figure 1.','Introduction','prose','[{"kind":"citation","key":"dune","start":216,"end":217,"target":0},{"kind":"figure","key":"f1","start":237,"end":238,"target":0}]','Depth inlet hull beacon buoy mast strait current island channel shoal hull pier island ferry strait buoy delta depth rope inlet crew channel beacon harbour current chart island anchor current harbour rope. The dune \cite{dune} matters in Figure~\ref{f1}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00001v1','2403.00001v1/s0',0,1,1,'2403.00001v1/p1','Shore ferry marsh inlet cliff buoy lagoon cove cliff shore cove chart lagoon delta current crew shoal depth pier hull shoal cove anchor island beacon island shoal shoal strait lagoon delta channel. The kelp [2] matters in Figure 2.','Introduction','prose','[{"kind":"citation","key":"kelp","start":208,"end":209,"target":1},{"kind":"figure","key":"f2","start":229,"end":230,"target":1}]','Shore ferry marsh inlet cliff buoy lagoon cove cliff shore cove chart lagoon delta current crew shoal depth pier hull shoal cove anchor island beacon island shoal shoal strait lagoon delta channel. The kelp \cite{kelp} matters in Figure~\ref{f2}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00001v1','2403.00001v1/s1',0,2,0,'2403.00001v1/p2','Cliff shoal anchor current sail shore ferry cliff estuary shoal lagoon lagoon cliff cove shoal beacon estuary gauge anchor crew cove keel depth depth shoal harbour gauge channel inlet harbour hull island. The tide [3] matters in Table 1.','Experiments','prose','[{"kind":"citation","key":"tide","start":215,"end":216,"target":2},{"kind":"table","key":"t1","start":235,"end":236,"target":0}]','Cliff shoal anchor current sail shore ferry cliff estuary shoal lagoon lagoon cliff cove shoal beacon estuary gauge anchor crew cove keel depth depth shoal harbour gauge channel inlet harbour hull island. The tide \cite{tide} matters in Table~\ref{t1}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00001v1','2403.00001v1/s1',0,3,1,'2403.00001v1/p3','Buoy pier delta lagoon estuary harbour mast harbour inlet cliff marsh chart island keel depth lagoon inlet keel keel chart marsh anchor harbour shoal harbour buoy current buoy lagoon hull lagoon shore. The foam [4] matters in Table 2.','Experiments','prose','[{"kind":"citation","key":"foam","start":212,"end":213,"target":3},{"kind":"table","key":"t2","start":232,"end":233,"target":1}]','Buoy pier delta lagoon estuary harbour mast harbour inlet cliff marsh chart island keel depth lagoon inlet keel keel chart marsh anchor harbour shoal harbour buoy current buoy lagoon hull lagoon shore. The foam \cite{foam} matters in Table~\ref{t2}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00002v1','2403.00002v1/s0',0,0,0,'2403.00002v1/p0','Lagoon cliff shoal lagoon gauge ferry channel depth anchor marsh marsh estuary current chart keel cove ferry rope crew keel delta shore sail cove shoal strait estuary beacon island sail hull current. The tide [1] matters in Figure 1.','Introduction','prose','[{"kind":"citation","key":"tide","start":210,"end":211,"target":0},{"kind":"figure","key":"f1","start":231,"end":232,"target":0}]','Lagoon cliff shoal lagoon gauge ferry channel depth anchor marsh marsh estuary current chart keel cove ferry rope crew keel delta shore sail cove shoal strait estuary beacon island sail hull current. The tide \cite{tide} matters in Figure~\ref{f1}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00002v1','2403.00002v1/s0',0,1,1,'2403.00002v1/p1','Keel sail island depth pier ferry keel rope estuary sail gauge cove estuary chart depth depth shoal inlet beacon anchor chart cove hull lagoon keel mast crew channel marsh estuary delta hull. The foam [2] matters in Figure 2.','Introduction','prose','[{"kind":"citation","key":"foam","start":202,"end":203,"target":1},{"kind":"figure","key":"f2","start":223,"end":224,"target":1}]','Keel sail island depth pier ferry keel rope estuary sail gauge cove estuary chart depth depth shoal inlet beacon anchor chart cove hull lagoon keel mast crew channel marsh estuary delta hull. The foam \cite{foam} matters in Figure~\ref{f2}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00002v1','2403.00002v1/s1',0,2,0,'2403.00002v1/p2','Marsh cove rope cove current inlet island crew shore keel delta ferry delta harbour channel rope depth keel keel beacon sail island sail estuary strait lagoon harbour rope depth cove inlet depth. The floe [3] matters in Table 1.','Experiments','prose','[{"kind":"citation","key":"floe","start":206,"end":207,"target":2},{"kind":"table","key":"t1","start":226,"end":227,"target":0}]','Marsh cove rope cove current inlet island crew shore keel delta ferry delta harbour channel rope depth keel keel beacon sail island sail estuary strait lagoon harbour rope depth cove inlet depth. The floe \cite{floe} matters in Table~\ref{t1}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00002v1','2403.00002v1/s1',0,3,1,'2403.00002v1/p3','Rope shore shoal keel harbour keel rope shoal estuary island shore cove lagoon estuary channel beacon cliff pier anchor current ferry lagoon sail chart beacon gauge ferry current marsh cliff estuary cove. The dune [4] matters in Table 2.','Experiments','prose','[{"kind":"citation","key":"dune","start":215,"end":216,"target":3},{"kind":"table","key":"t2","start":235,"end":236,"target":1}]','Rope shore shoal keel harbour keel rope shoal estuary island shore cove lagoon estuary channel beacon cliff pier anchor current ferry lagoon sail chart beacon gauge ferry current marsh cliff estuary cove. The dune \cite{dune} matters in Table~\ref{t2}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00003v1','2403.00003v1/s0',0,0,0,'2403.00003v1/p0','Lagoon cove ferry chart depth depth depth strait strait island gauge lagoon beacon buoy sail depth cliff island mast depth anchor buoy delta mast rope rope pier cove mast strait rope channel. The silt [1] matters in Figure 1.','Introduction','prose','[{"kind":"citation","key":"silt","start":202,"end":203,"target":0},{"kind":"figure","key":"f1","start":223,"end":224,"target":0}]','Lagoon cove ferry chart depth depth depth strait strait island gauge lagoon beacon buoy sail depth cliff island mast depth anchor buoy delta mast rope rope pier cove mast strait rope channel. The silt \cite{silt} matters in Figure~\ref{f1}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00003v1','2403.00003v1/s0',0,1,1,'2403.00003v1/p1','Shoal mast depth estuary current channel strait lagoon delta current shoal beacon island keel pier estuary cove hull inlet depth inlet gauge depth crew delta chart shoal rope strait cliff hull sail. The kelp [2] matters in Figure 2.','Introduction','prose','[{"kind":"citation","key":"kelp","start":209,"end":210,"target":1},{"kind":"figure","key":"f2","start":230,"end":231,"target":1}]','Shoal mast depth estuary current channel strait lagoon delta current shoal beacon island keel pier estuary cove hull inlet depth inlet gauge depth crew delta chart shoal rope strait cliff hull sail. The kelp \cite{kelp} matters in Figure~\ref{f2}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00003v1','2403.00003v1/s1',0,2,0,'2403.00003v1/p2','Cliff buoy channel buoy harbour marsh cliff cliff mast marsh current hull estuary island marsh strait inlet sail buoy rope delta inlet strait shore mast lagoon gauge inlet beacon anchor delta anchor. The floe [3] matters in Table 1.','Experiments','prose','[{"kind":"citation","key":"floe","start":210,"end":211,"target":2},{"kind":"table","key":"t1","start":230,"end":231,"target":0}]','Cliff buoy channel buoy harbour marsh cliff cliff mast marsh current hull estuary island marsh strait inlet sail buoy rope delta inlet strait shore mast lagoon gauge inlet beacon anchor delta anchor. The floe \cite{floe} matters in Table~\ref{t1}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00003v1','2403.00003v1/s1',0,3,1,'2403.00003v1/p3','Estuary keel current inlet hull depth depth inlet cove lagoon chart keel ferry harbour inlet sail current mast anchor mast marsh ferry island hull shore current shore harbour keel beacon keel ferry. The reef [4] matters in Table 2.','Experiments','prose','[{"kind":"citation","key":"reef","start":209,"end":210,"target":3},{"kind":"table","key":"t2","start":229,"end":230,"target":1}]','Estuary keel current inlet hull depth depth inlet cove lagoon chart keel ferry harbour inlet sail current mast anchor mast marsh ferry island hull shore current shore harbour keel beacon keel ferry. The reef \cite{reef} matters in Table~\ref{t2}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00004v1','2403.00004v1/s0',0,0,0,'2403.00004v1/p0','Delta island shoal harbour estuary ferry shore crew buoy island current pier pier strait sail chart shore strait shoal estuary chart depth pier cove harbour harbour inlet shoal ferry rope gauge sail. The silt [1] matters in Figure 1.','Introduction','prose','[{"kind":"citation","key":"silt","start":210,"end":211,"target":0},{"kind":"figure","key":"f1","start":231,"end":232,"target":0}]','Delta island shoal harbour estuary ferry shore crew buoy island current pier pier strait sail chart shore strait shoal estuary chart depth pier cove harbour harbour inlet shoal ferry rope gauge sail. The silt \cite{silt} matters in Figure~\ref{f1}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00004v1','2403.00004v1/s0',0,1,1,'2403.00004v1/p1','Hull depth island current cliff harbour gauge crew harbour inlet chart crew strait anchor cove buoy cliff delta pier marsh shore estuary current lagoon gauge gauge keel gauge lagoon ferry anchor estuary. The dune [2] matters in Figure 2.','Introduction','prose','[{"kind":"citation","key":"dune","start":214,"end":215,"target":1},{"kind":"figure","key":"f2","start":235,"end":236,"target":1}]','Hull depth island current cliff harbour gauge crew harbour inlet chart crew strait anchor cove buoy cliff delta pier marsh shore estuary current lagoon gauge gauge keel gauge lagoon ferry anchor estuary. The dune \cite{dune} matters in Figure~\ref{f2}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00004v1','2403.00004v1/s1',0,2,0,'2403.00004v1/p2','Hull strait cliff crew gauge beacon rope lagoon buoy keel current ferry rope harbour estuary sail estuary pier delta lagoon chart mast current strait channel cliff channel crew keel crew beacon current. The tide [3] matters in Table 1.','Experiments','prose','[{"kind":"citation","key":"tide","start":213,"end":214,"target":2},{"kind":"table","key":"t1","start":233,"end":234,"target":0}]','Hull strait cliff crew gauge beacon rope lagoon buoy keel current ferry rope harbour estuary sail estuary pier delta lagoon chart mast current strait channel cliff channel crew keel crew beacon current. The tide \cite{tide} matters in Table~\ref{t1}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00004v1','2403.00004v1/s1',0,3,1,'2403.00004v1/p3','Gauge ferry hull crew crew harbour cove pier beacon shoal buoy shore keel channel shore sail hull strait depth shoal island keel shore shore cliff depth anchor shore shoal inlet rope depth. The foam [4] matters in Table 2.','Experiments','prose','[{"kind":"citation","key":"foam","start":200,"end":201,"target":3},{"kind":"table","key":"t2","start":220,"end":221,"target":1}]','Gauge ferry hull crew crew harbour cove pier beacon shoal buoy shore keel channel shore sail hull strait depth shoal island keel shore shore cliff depth anchor shore shoal inlet rope depth. The foam \cite{foam} matters in Table~\ref{t2}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00005v1','2403.00005v1/s0',0,0,0,'2403.00005v1/p0','Island shoal depth cliff harbour gauge estuary lagoon keel buoy inlet rope keel chart chart keel delta cove chart shoal current sail shore estuary buoy estuary shoal keel pier island crew buoy. The kelp [1] matters in Figure 1.','Introduction','prose','[{"kind":"citation","key":"kelp","start":204,"end":205,"target":0},{"kind":"figure","key":"f1","start":225,"end":226,"target":0}]','Island shoal depth cliff harbour gauge estuary lagoon keel buoy inlet rope keel chart chart keel delta cove chart shoal current sail shore estuary buoy estuary shoal keel pier island crew buoy. The kelp \cite{kelp} matters in Figure~\ref{f1}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00005v1','2403.00005v1/s0',0,1,1,'2403.00005v1/p1','Cove shoal inlet shoal hull shore keel chart current cove harbour strait beacon cove cliff buoy keel ferry shoal anchor lagoon keel depth pier shoal inlet delta gauge channel lagoon crew depth. The gale [2] matters in Figure 2.','Introduction','prose','[{"kind":"citation","key":"gale","start":204,"end":205,"target":1},{"kind":"figure","key":"f2","start":225,"end":226,"target":1}]','Cove shoal inlet shoal hull shore keel chart current cove harbour strait beacon cove cliff buoy keel ferry shoal anchor lagoon keel depth pier shoal inlet delta gauge channel lagoon crew depth. The gale \cite{gale} matters in Figure~\ref{f2}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00005v1','2403.00005v1/s1',0,2,0,'2403.00005v1/p2','Sail keel crew gauge gauge mast crew chart hull pier buoy hull rope marsh buoy cliff island cliff channel chart depth sail channel buoy lagoon cove mast beacon hull channel channel crew. The dune [3] matters in Table 1.','Experiments','prose','[{"kind":"citation","key":"dune","start":197,"end":198,"target":2},{"kind":"table","key":"t1","start":217,"end":218,"target":0}]','Sail keel crew gauge gauge mast crew chart hull pier buoy hull rope marsh buoy cliff island cliff channel chart depth sail channel buoy lagoon cove mast beacon hull channel channel crew. The dune \cite{dune} matters in Table~\ref{t1}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00005v1','2403.00005v1/s1',0,3,1,'2403.00005v1/p3','Shore crew strait marsh shoal rope mast current shore marsh anchor gauge estuary estuary anchor hull ferry strait current estuary current keel channel estuary shoal harbour keel shore hull gauge current anchor. The foam [4] matters in Table 2.','Experiments','prose','[{"kind":"citation","key":"foam","start":221,"end":222,"target":3},{"kind":"table","key":"t2","start":241,"end":242,"target":1}]','Shore crew strait marsh shoal rope mast current shore marsh anchor gauge estuary estuary anchor hull ferry strait current estuary current keel channel estuary shoal harbour keel shore hull gauge current anchor. The foam \cite{foam} matters in Table~\ref{t2}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00006v1','2403.00006v1/s0',0,0,0,'2403.00006v1/p0','Inlet cove chart beacon lagoon cliff shoal inlet cliff delta depth rope keel rope cliff inlet depth mast estuary shore island chart ferry pier mast marsh crew gauge delta anchor crew chart. The reef [1] matters in Figure 1.','Introduction','prose','[{"kind":"citation","key":"reef","start":200,"end":201,"target":0},{"kind":"figure","key":"f1","start":221,"end":222,"target":0}]','Inlet cove chart beacon lagoon cliff shoal inlet cliff delta depth rope keel rope cliff inlet depth mast estuary shore island chart ferry pier mast marsh crew gauge delta anchor crew chart. The reef \cite{reef} matters in Figure~\ref{f1}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00006v1','2403.00006v1/s0',0,1,1,'2403.00006v1/p1','Current shore sail cove ferry shore sail rope anchor harbour anchor beacon mast estuary gauge ferry mast inlet current crew gauge lagoon island shore chart channel sail harbour current inlet sail harbour. The silt [2] matters in Figure 2.','Introduction','prose','[{"kind":"citation","key":"silt","start":215,"end":216,"target":1},{"kind":"figure","key":"f2","start":236,"end":237,"target":1}]','Current shore sail cove ferry shore sail rope anchor harbour anchor beacon mast estuary gauge ferry mast inlet current crew gauge lagoon island shore chart channel sail harbour current inlet sail harbour. The silt \cite{silt} matters in Figure~\ref{f2}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00006v1','2403.00006v1/s1',0,2,0,'2403.00006v1/p2','Cove inlet mast harbour lagoon sail inlet buoy crew delta cove harbour strait pier shoal mast chart strait gauge anchor hull island sail beacon beacon harbour shore inlet gauge island depth delta. The dune [3] matters in Table 1.','Experiments','prose','[{"kind":"citation","key":"dune","start":207,"end":208,"target":2},{"kind":"table","key":"t1","start":227,"end":228,"target":0}]','Cove inlet mast harbour lagoon sail inlet buoy crew delta cove harbour strait pier shoal mast chart strait gauge anchor hull island sail beacon beacon harbour shore inlet gauge island depth delta. The dune \cite{dune} matters in Table~\ref{t1}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00006v1','2403.00006v1/s1',0,3,1,'2403.00006v1/p3','Delta hull channel marsh beacon estuary marsh lagoon rope crew chart pier hull island strait buoy strait harbour beacon harbour cliff chart beacon depth keel mast cove island hull cliff island rope. The tide [4] matters in Table 2.','Experiments','prose','[{"kind":"citation","key":"tide","start":209,"end":210,"target":3},{"kind":"table","key":"t2","start":229,"end":230,"target":1}]','Delta hull channel marsh beacon estuary marsh lagoon rope crew chart pier hull island strait buoy strait harbour beacon harbour cliff chart beacon depth keel mast cove island hull cliff island rope. The tide \cite{tide} matters in Table~\ref{t2}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00007v1','2403.00007v1/s0',0,0,0,'2403.00007v1/p0','Strait keel channel island shoal cove current inlet current island hull channel anchor anchor anchor anchor delta ferry estuary mast channel mast beacon channel anchor shoal strait delta strait keel sail rope. The gale [1] matters in Figure 1.','Introduction','prose','[{"kind":"citation","key":"gale","start":220,"end":221,"target":0},{"kind":"figure","key":"f1","start":241,"end":242,"target":0}]','Strait keel channel island shoal cove current inlet current island hull channel anchor anchor anchor anchor delta ferry estuary mast channel mast beacon channel anchor shoal strait delta strait keel sail rope. The gale \cite{gale} matters in Figure~\ref{f1}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00007v1','2403.00007v1/s0',0,1,1,'2403.00007v1/p1','Current gauge lagoon pier hull hull channel anchor anchor mast current cliff rope chart beacon beacon cove pier marsh inlet inlet strait island channel cliff beacon depth keel cove pier island lagoon. The reef [2] matters in Figure 2.','Introduction','prose','[{"kind":"citation","key":"reef","start":211,"end":212,"target":1},{"kind":"figure","key":"f2","start":232,"end":233,"target":1}]','Current gauge lagoon pier hull hull channel anchor anchor mast current cliff rope chart beacon beacon cove pier marsh inlet inlet strait island channel cliff beacon depth keel cove pier island lagoon. The reef \cite{reef} matters in Figure~\ref{f2}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00007v1','2403.00007v1/s1',0,2,0,'2403.00007v1/p2','Anchor beacon lagoon lagoon current beacon marsh shoal hull inlet sail buoy island hull marsh pier cliff ferry shore depth pier chart island hull shoal beacon ferry inlet channel pier gauge chart. The silt [3] matters in Table 1.','Experiments','prose','[{"kind":"citation","key":"silt","start":207,"end":208,"target":2},{"kind":"table","key":"t1","start":227,"end":228,"target":0}]','Anchor beacon lagoon lagoon current beacon marsh shoal hull inlet sail buoy island hull marsh pier cliff ferry shore depth pier chart island hull shoal beacon ferry inlet channel pier gauge chart. The silt \cite{silt} matters in Table~\ref{t1}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2403.00007v1','2403.00007v1/s1',0,3,1,'2403.00007v1/p3','Shore harbour buoy channel rope pier cliff anchor cove beacon beacon pier shoal inlet lagoon current cove shoal current pier gauge marsh cliff pier inlet shoal inlet chart marsh current cliff marsh. The tide [4] matters in Table 2.','Experiments','prose','[{"kind":"citation","key":"tide","start":209,"end":210,"target":3},{"kind":"table","key":"t2","start":229,"end":230,"target":1}]','Shore harbour buoy channel rope pier cliff anchor cove beacon beacon pier shoal inlet lagoon current cove shoal current pier gauge marsh cliff pier inlet shoal inlet chart marsh current cliff marsh. The tide \cite{tide} matters in Table~\ref{t2}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('S0/v1','S0/v1/s0',0,0,0,'S0/v1/p0','Shore anchor cliff shoal mast strait hull chart crew ferry rope buoy depth crew gauge strait harbour chart chart shoal anchor strait crew cove lagoon buoy beacon shore rope hull lagoon rope.','Method','prose','[]','',NULL,'[]');
INSERT INTO "paragraphs" VALUES('S1/v1','S1/v1/s0',0,0,0,'S1/v1/p0','Shoal shore delta pier gauge crew shore cove mast strait hull shore channel sail rope pier crew buoy estuary crew shore gauge lagoon cliff sail inlet lagoon rope pier gauge shoal shore.','Method','prose','[]','',NULL,'[]');
INSERT INTO "paragraphs" VALUES('S2/v1','S2/v1/s0',0,0,0,'S2/v1/p0','Inlet estuary shore shoal buoy ferry beacon estuary inlet depth anchor delta mast current chart buoy ferry pier estuary delta chart mast island shore ferry keel cove buoy chart harbour inlet chart.','Method','prose','[]','',NULL,'[]');
INSERT INTO "paragraphs" VALUES('S3/v1','S3/v1/s0',0,0,0,'S3/v1/p0','Ferry delta marsh marsh ferry chart ferry beacon sail inlet lagoon inlet gauge crew channel chart shoal current estuary depth lagoon cove cliff channel sail pier beacon rope crew delta crew gauge.','Method','prose','[]','',NULL,'[]');
INSERT INTO "paragraphs" VALUES('S4/v1','S4/v1/s0',0,0,0,'S4/v1/p0','Island keel current harbour cove chart strait inlet beacon shore shoal keel current gauge hull inlet crew sail depth keel inlet island depth hull cliff mast estuary ferry cliff buoy cove crew.','Method','prose','[]','',NULL,'[]');
INSERT INTO "paragraphs" VALUES('S5/v1','S5/v1/s0',0,0,0,'S5/v1/p0','Cliff crew marsh lagoon cove ferry depth anchor island depth mast current chart strait shoal sail estuary keel cove pier pier harbour current cove beacon island harbour channel beacon cliff gauge hull.','Method','prose','[]','',NULL,'[]');
INSERT INTO "paragraphs" VALUES('S6/v1','S6/v1/s0',0,0,0,'S6/v1/p0','Shore strait inlet rope sail ferry channel inlet crew rope pier hull shoal beacon buoy anchor cove buoy harbour beacon inlet delta cliff harbour lagoon ferry channel estuary island buoy island crew.','Method','prose','[]','',NULL,'[]');
INSERT INTO "paragraphs" VALUES('S7/v1','S7/v1/s0',0,0,0,'S7/v1/p0','Depth shoal channel gauge inlet keel anchor depth island current marsh strait channel sail harbour lagoon delta inlet beacon pier lagoon shoal island depth shoal shore marsh delta keel strait keel beacon.','Method','prose','[]','',NULL,'[]');
INSERT INTO "paragraphs" VALUES('S8/v1','S8/v1/s0',0,0,0,'S8/v1/p0','Marsh harbour estuary marsh cliff cliff rope hull cove buoy lagoon buoy gauge pier harbour current inlet cliff hull rope cove beacon cliff shore strait gauge anchor cliff keel estuary cove buoy.','Method','prose','[]','',NULL,'[]');
INSERT INTO "paragraphs" VALUES('S9/v1','S9/v1/s0',0,0,0,'S9/v1/p0','Delta buoy mast cliff shoal estuary shore hull pier shore strait depth channel hull crew gauge chart pier shoal buoy gauge hull mast anchor estuary chart sail crew marsh shore chart chart.','Method','prose','[]','',NULL,'[]');
INSERT INTO "paragraphs" VALUES('S10/v1','S10/v1/s0',0,0,0,'S10/v1/p0','Shore pier island channel delta island beacon cove strait chart buoy inlet marsh cove cliff delta buoy buoy marsh mast lagoon current pier marsh depth estuary sail estuary lagoon shoal island ferry.','Method','prose','[]','',NULL,'[]');
INSERT INTO "paragraphs" VALUES('S11/v1','S11/v1/s0',0,0,0,'S11/v1/p0','Crew shoal depth estuary delta ferry cliff cove gauge rope rope beacon inlet hull ferry strait beacon shoal pier chart keel pier shore crew rope shore depth beacon rope estuary shoal channel.','Method','prose','[]','',NULL,'[]');
INSERT INTO "paragraphs" VALUES('S12/v1','S12/v1/s0',0,0,0,'S12/v1/p0','Anchor chart sail marsh island pier marsh shore harbour channel marsh harbour beacon ferry keel buoy harbour island pier mast island cliff cove strait gauge buoy harbour keel anchor beacon beacon beacon.','Method','prose','[]','',NULL,'[]');
INSERT INTO "paragraphs" VALUES('S13/v1','S13/v1/s0',0,0,0,'S13/v1/p0','Depth island strait shore sail depth keel current depth anchor marsh pier channel chart mast shore island estuary harbour gauge gauge cliff island buoy ferry marsh sail cliff estuary sail cove beacon.','Method','prose','[]','',NULL,'[]');
INSERT INTO "paragraphs" VALUES('S14/v1','S14/v1/s0',0,0,0,'S14/v1/p0','Estuary keel channel marsh pier anchor delta depth harbour inlet sail depth shore delta pier mast current cove strait ferry strait harbour cliff delta ferry chart shore strait delta rope mast chart.','Method','prose','[]','',NULL,'[]');
INSERT INTO "paragraphs" VALUES('S15/v1','S15/v1/s0',0,0,0,'S15/v1/p0','Hull rope shore channel marsh shoal buoy cove pier rope crew cliff shore shoal channel anchor strait buoy depth mast lagoon depth shore buoy cliff depth mast current island mast chart hull.','Method','prose','[]','',NULL,'[]');
INSERT INTO "paragraphs" VALUES('S16/v1','S16/v1/s0',0,0,0,'S16/v1/p0','Current beacon depth cliff anchor estuary mast buoy crew shoal lagoon marsh shoal keel delta depth marsh mast pier keel shoal cove anchor sail sail keel crew cove beacon island marsh inlet.','Method','prose','[]','',NULL,'[]');
INSERT INTO "paragraphs" VALUES('S17/v1','S17/v1/s0',0,0,0,'S17/v1/p0','Shore channel current ferry ferry delta buoy harbour buoy chart inlet channel estuary crew shore strait cliff lagoon mast rope strait inlet crew hull pier shoal estuary shore shoal buoy depth pier.','Method','prose','[]','',NULL,'[]');
CREATE TABLE private_papers (
	paper_id TEXT NOT NULL, 
	reader TEXT NOT NULL, 
	CONSTRAINT pk_private_papers PRIMARY KEY (paper_id, reader), 
	CONSTRAINT fk_private_papers_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE CASCADE
);
CREATE TABLE private_texts (
	version_id TEXT NOT NULL, 
	reader TEXT NOT NULL, 
	CONSTRAINT pk_private_texts PRIMARY KEY (version_id), 
	CONSTRAINT fk_private_texts_version_id FOREIGN KEY(version_id) REFERENCES versions (id) ON DELETE CASCADE
);
CREATE TABLE readers (
	id INTEGER NOT NULL, 
	name TEXT NOT NULL, 
	created_at DATETIME NOT NULL, 
	day_shown_last DATE, 
	CONSTRAINT pk_readers PRIMARY KEY (id), 
	CONSTRAINT uq_readers_name UNIQUE (name)
);
CREATE TABLE reports (
	reader_id INTEGER NOT NULL, 
	paper_id TEXT NOT NULL, 
	made_at DATETIME NOT NULL, 
	stamp TEXT NOT NULL, 
	body JSON NOT NULL, 
	CONSTRAINT pk_reports PRIMARY KEY (reader_id, paper_id), 
	CONSTRAINT fk_reports_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id), 
	CONSTRAINT fk_reports_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id)
);
CREATE TABLE reviews (
	submission_id TEXT, 
	parent_id TEXT, 
	placeholder BOOLEAN NOT NULL, 
	score FLOAT, 
	normalised_score FLOAT, 
	normalised_confidence FLOAT, 
	time DATETIME, 
	modified DATETIME, 
	id TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	writer TEXT NOT NULL, 
	title TEXT NOT NULL, 
	text TEXT NOT NULL, 
	content TEXT, 
	raw_score TEXT NOT NULL, 
	raw_confidence TEXT NOT NULL, 
	imported TEXT, 
	CONSTRAINT pk_reviews PRIMARY KEY (id), 
	CONSTRAINT fk_reviews_submission_id FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE, 
	CONSTRAINT fk_reviews_parent_id FOREIGN KEY(parent_id) REFERENCES reviews (id) ON DELETE SET NULL
);
INSERT INTO "reviews" VALUES('S0',NULL,0,NULL,NULL,NULL,NULL,NULL,'R0','review','','','Say more. Lagoon pier sail rope marsh pier current cliff pier mast crew delta channel buoy keel cliff delta shore mast shore rope ferry sail inlet shoal pier chart island sail lagoon sail crew.','{"text":"Say more. Lagoon pier sail rope marsh pier current cliff pier mast crew delta channel buoy keel cliff delta shore mast shore rope ferry sail inlet shoal pier chart island sail lagoon sail crew."}','','',NULL);
INSERT INTO "reviews" VALUES('S0','R0',0,NULL,NULL,NULL,NULL,NULL,'S0/rebuttal0','rebuttal','Authors','','Done. Sail chart ferry harbour inlet beacon current channel buoy chart shore depth harbour pier rope pier buoy keel anchor buoy anchor hull current beacon current mast beacon harbour anchor rope depth sail.','{"text":"Done. Sail chart ferry harbour inlet beacon current channel buoy chart shore depth harbour pier rope pier buoy keel anchor buoy anchor hull current beacon current mast beacon harbour anchor rope depth sail."}','','',NULL);
INSERT INTO "reviews" VALUES('S1',NULL,0,NULL,NULL,NULL,NULL,NULL,'R1','review','','','Say more. Keel depth cliff island chart inlet chart island gauge sail cove mast depth strait sail lagoon crew strait lagoon keel hull pier sail marsh shoal inlet marsh shore crew keel gauge inlet.','{"text":"Say more. Keel depth cliff island chart inlet chart island gauge sail cove mast depth strait sail lagoon crew strait lagoon keel hull pier sail marsh shoal inlet marsh shore crew keel gauge inlet."}','','',NULL);
INSERT INTO "reviews" VALUES('S1','R1',0,NULL,NULL,NULL,NULL,NULL,'S1/rebuttal0','rebuttal','Authors','','Done. Cove hull strait keel hull beacon mast keel strait ferry marsh beacon sail shoal anchor harbour chart chart sail buoy strait inlet harbour buoy marsh pier crew channel ferry cliff harbour gauge.','{"text":"Done. Cove hull strait keel hull beacon mast keel strait ferry marsh beacon sail shoal anchor harbour chart chart sail buoy strait inlet harbour buoy marsh pier crew channel ferry cliff harbour gauge."}','','',NULL);
INSERT INTO "reviews" VALUES('S2',NULL,0,NULL,NULL,NULL,NULL,NULL,'R2','review','','','Say more. Estuary harbour harbour inlet harbour channel current mast harbour shoal cove channel marsh buoy estuary mast marsh channel marsh shoal chart current shoal island hull current island channel lagoon channel harbour cove.','{"text":"Say more. Estuary harbour harbour inlet harbour channel current mast harbour shoal cove channel marsh buoy estuary mast marsh channel marsh shoal chart current shoal island hull current island channel lagoon channel harbour cove."}','','',NULL);
INSERT INTO "reviews" VALUES('S2','R2',0,NULL,NULL,NULL,NULL,NULL,'S2/rebuttal0','rebuttal','Authors','','Done. Ferry strait hull depth channel keel strait sail island estuary mast crew chart strait shoal marsh cliff gauge mast channel island shore rope marsh estuary hull shoal delta lagoon mast current ferry.','{"text":"Done. Ferry strait hull depth channel keel strait sail island estuary mast crew chart strait shoal marsh cliff gauge mast channel island shore rope marsh estuary hull shoal delta lagoon mast current ferry."}','','',NULL);
INSERT INTO "reviews" VALUES('S3',NULL,0,NULL,NULL,NULL,NULL,NULL,'R3','review','','','Say more. Harbour gauge cove depth delta anchor gauge ferry lagoon current mast harbour strait cliff inlet chart crew buoy chart keel pier beacon cliff crew channel island harbour mast current depth depth mast.','{"text":"Say more. Harbour gauge cove depth delta anchor gauge ferry lagoon current mast harbour strait cliff inlet chart crew buoy chart keel pier beacon cliff crew channel island harbour mast current depth depth mast."}','','',NULL);
INSERT INTO "reviews" VALUES('S3','R3',0,NULL,NULL,NULL,NULL,NULL,'S3/rebuttal0','rebuttal','Authors','','Done. Crew delta shore shoal lagoon sail estuary cove estuary delta depth buoy marsh estuary estuary gauge cliff pier mast strait chart hull crew strait gauge estuary cliff marsh marsh shoal sail rope.','{"text":"Done. Crew delta shore shoal lagoon sail estuary cove estuary delta depth buoy marsh estuary estuary gauge cliff pier mast strait chart hull crew strait gauge estuary cliff marsh marsh shoal sail rope."}','','',NULL);
INSERT INTO "reviews" VALUES('S4',NULL,0,NULL,NULL,NULL,NULL,NULL,'R4','review','','','Say more. Shoal ferry beacon current keel depth lagoon delta shore channel depth harbour crew beacon anchor chart island rope cliff lagoon beacon cove ferry inlet gauge island delta shoal estuary current harbour shoal.','{"text":"Say more. Shoal ferry beacon current keel depth lagoon delta shore channel depth harbour crew beacon anchor chart island rope cliff lagoon beacon cove ferry inlet gauge island delta shoal estuary current harbour shoal."}','','',NULL);
INSERT INTO "reviews" VALUES('S4','R4',0,NULL,NULL,NULL,NULL,NULL,'S4/rebuttal0','rebuttal','Authors','','Done. Ferry pier pier shoal chart sail depth pier mast strait estuary keel ferry depth channel cliff cliff lagoon mast rope depth chart delta cliff marsh gauge current gauge channel lagoon chart lagoon.','{"text":"Done. Ferry pier pier shoal chart sail depth pier mast strait estuary keel ferry depth channel cliff cliff lagoon mast rope depth chart delta cliff marsh gauge current gauge channel lagoon chart lagoon."}','','',NULL);
INSERT INTO "reviews" VALUES('S5',NULL,0,NULL,NULL,NULL,NULL,NULL,'R5','review','','','Say more. Delta chart chart pier depth shoal rope anchor rope pier cliff harbour marsh current harbour hull marsh harbour estuary chart crew ferry chart cove anchor lagoon inlet marsh inlet island gauge delta.','{"text":"Say more. Delta chart chart pier depth shoal rope anchor rope pier cliff harbour marsh current harbour hull marsh harbour estuary chart crew ferry chart cove anchor lagoon inlet marsh inlet island gauge delta."}','','',NULL);
INSERT INTO "reviews" VALUES('S5','R5',0,NULL,NULL,NULL,NULL,NULL,'S5/rebuttal0','rebuttal','Authors','','Done. Sail strait island keel crew gauge keel shoal cliff anchor current channel beacon current cliff shoal lagoon gauge lagoon pier pier ferry harbour buoy marsh shoal hull delta hull shore lagoon gauge.','{"text":"Done. Sail strait island keel crew gauge keel shoal cliff anchor current channel beacon current cliff shoal lagoon gauge lagoon pier pier ferry harbour buoy marsh shoal hull delta hull shore lagoon gauge."}','','',NULL);
INSERT INTO "reviews" VALUES('S6',NULL,0,NULL,NULL,NULL,NULL,NULL,'R6','review','','','Say more. Current cove gauge pier anchor harbour crew crew ferry keel buoy keel island anchor beacon anchor current shore pier anchor anchor mast pier ferry beacon harbour beacon depth lagoon lagoon lagoon channel.','{"text":"Say more. Current cove gauge pier anchor harbour crew crew ferry keel buoy keel island anchor beacon anchor current shore pier anchor anchor mast pier ferry beacon harbour beacon depth lagoon lagoon lagoon channel."}','','',NULL);
INSERT INTO "reviews" VALUES('S6','R6',0,NULL,NULL,NULL,NULL,NULL,'S6/rebuttal0','rebuttal','Authors','','Done. Estuary beacon harbour estuary cove depth gauge crew marsh crew strait chart delta pier delta cliff delta channel cove mast cove rope delta gauge channel pier cove lagoon shoal crew crew delta.','{"text":"Done. Estuary beacon harbour estuary cove depth gauge crew marsh crew strait chart delta pier delta cliff delta channel cove mast cove rope delta gauge channel pier cove lagoon shoal crew crew delta."}','','',NULL);
INSERT INTO "reviews" VALUES('S7',NULL,0,NULL,NULL,NULL,NULL,NULL,'R7','review','','','Say more. Keel anchor rope chart depth channel keel shore anchor sail buoy chart ferry gauge estuary inlet buoy current lagoon marsh crew chart pier ferry depth shore ferry current anchor rope chart inlet.','{"text":"Say more. Keel anchor rope chart depth channel keel shore anchor sail buoy chart ferry gauge estuary inlet buoy current lagoon marsh crew chart pier ferry depth shore ferry current anchor rope chart inlet."}','','',NULL);
INSERT INTO "reviews" VALUES('S7','R7',0,NULL,NULL,NULL,NULL,NULL,'S7/rebuttal0','rebuttal','Authors','','Done. Anchor beacon pier anchor buoy estuary harbour pier depth pier harbour delta harbour rope ferry depth lagoon harbour beacon delta buoy marsh depth depth depth gauge hull buoy rope ferry hull keel.','{"text":"Done. Anchor beacon pier anchor buoy estuary harbour pier depth pier harbour delta harbour rope ferry depth lagoon harbour beacon delta buoy marsh depth depth depth gauge hull buoy rope ferry hull keel."}','','',NULL);
INSERT INTO "reviews" VALUES('S8',NULL,0,NULL,NULL,NULL,NULL,NULL,'R8','review','','','Say more. Anchor shore strait harbour mast cliff cove estuary cove lagoon shore rope pier shore sail buoy estuary beacon inlet cove buoy ferry depth cliff delta inlet beacon cliff delta shore shoal hull.','{"text":"Say more. Anchor shore strait harbour mast cliff cove estuary cove lagoon shore rope pier shore sail buoy estuary beacon inlet cove buoy ferry depth cliff delta inlet beacon cliff delta shore shoal hull."}','','',NULL);
INSERT INTO "reviews" VALUES('S8','R8',0,NULL,NULL,NULL,NULL,NULL,'S8/rebuttal0','rebuttal','Authors','','Done. Lagoon cove cove gauge cliff depth rope cove island shore depth shore current ferry shore island pier hull island rope beacon marsh island current rope lagoon shoal sail harbour anchor lagoon anchor.','{"text":"Done. Lagoon cove cove gauge cliff depth rope cove island shore depth shore current ferry shore island pier hull island rope beacon marsh island current rope lagoon shoal sail harbour anchor lagoon anchor."}','','',NULL);
INSERT INTO "reviews" VALUES('S9',NULL,0,NULL,NULL,NULL,NULL,NULL,'R9','review','','','Say more. Chart lagoon delta ferry crew crew harbour estuary buoy shore buoy channel delta cliff sail lagoon hull sail beacon shore gauge sail hull rope hull ferry harbour channel sail inlet beacon strait.','{"text":"Say more. Chart lagoon delta ferry crew crew harbour estuary buoy shore buoy channel delta cliff sail lagoon hull sail beacon shore gauge sail hull rope hull ferry harbour channel sail inlet beacon strait."}','','',NULL);
INSERT INTO "reviews" VALUES('S9','R9',0,NULL,NULL,NULL,NULL,NULL,'S9/rebuttal0','rebuttal','Authors','','Done. Ferry beacon beacon strait rope cliff mast marsh estuary cove inlet shoal mast harbour harbour cliff strait estuary hull channel cove harbour cliff strait delta strait pier depth island inlet delta buoy.','{"text":"Done. Ferry beacon beacon strait rope cliff mast marsh estuary cove inlet shoal mast harbour harbour cliff strait estuary hull channel cove harbour cliff strait delta strait pier depth island inlet delta buoy."}','','',NULL);
INSERT INTO "reviews" VALUES('S10',NULL,0,NULL,NULL,NULL,NULL,NULL,'R10','review','','','Say more. Cliff island marsh crew marsh hull crew crew sail cove keel inlet depth lagoon channel channel gauge pier chart beacon pier gauge channel shoal rope ferry keel marsh ferry channel island mast.','{"text":"Say more. Cliff island marsh crew marsh hull crew crew sail cove keel inlet depth lagoon channel channel gauge pier chart beacon pier gauge channel shoal rope ferry keel marsh ferry channel island mast."}','','',NULL);
INSERT INTO "reviews" VALUES('S10','R10',0,NULL,NULL,NULL,NULL,NULL,'S10/rebuttal0','rebuttal','Authors','','Done. Current keel anchor estuary inlet pier marsh mast anchor estuary harbour hull cove mast cove crew shore delta gauge pier crew shore gauge anchor ferry strait chart strait mast pier lagoon beacon.','{"text":"Done. Current keel anchor estuary inlet pier marsh mast anchor estuary harbour hull cove mast cove crew shore delta gauge pier crew shore gauge anchor ferry strait chart strait mast pier lagoon beacon."}','','',NULL);
INSERT INTO "reviews" VALUES('S11',NULL,0,NULL,NULL,NULL,NULL,NULL,'R11','review','','','Say more. Lagoon depth ferry strait beacon ferry beacon pier cove estuary lagoon ferry island cove rope chart inlet harbour shore keel inlet buoy estuary estuary shoal cove ferry ferry pier cove rope marsh.','{"text":"Say more. Lagoon depth ferry strait beacon ferry beacon pier cove estuary lagoon ferry island cove rope chart inlet harbour shore keel inlet buoy estuary estuary shoal cove ferry ferry pier cove rope marsh."}','','',NULL);
INSERT INTO "reviews" VALUES('S11','R11',0,NULL,NULL,NULL,NULL,NULL,'S11/rebuttal0','rebuttal','Authors','','Done. Beacon delta shoal crew inlet ferry pier buoy anchor anchor shore crew keel buoy current marsh beacon lagoon anchor island cove crew strait depth marsh pier beacon inlet hull pier crew ferry.','{"text":"Done. Beacon delta shoal crew inlet ferry pier buoy anchor anchor shore crew keel buoy current marsh beacon lagoon anchor island cove crew strait depth marsh pier beacon inlet hull pier crew ferry."}','','',NULL);
INSERT INTO "reviews" VALUES('S12',NULL,0,NULL,NULL,NULL,NULL,NULL,'R12','review','','','Say more. Inlet harbour marsh shoal current current inlet crew sail delta delta cove mast pier chart keel mast ferry ferry delta ferry island chart cove keel delta hull lagoon rope beacon lagoon pier.','{"text":"Say more. Inlet harbour marsh shoal current current inlet crew sail delta delta cove mast pier chart keel mast ferry ferry delta ferry island chart cove keel delta hull lagoon rope beacon lagoon pier."}','','',NULL);
INSERT INTO "reviews" VALUES('S12','R12',0,NULL,NULL,NULL,NULL,NULL,'S12/rebuttal0','rebuttal','Authors','','Done. Channel crew gauge cove buoy inlet island delta current strait sail current delta shoal cove sail lagoon current channel crew gauge cliff hull beacon current hull beacon inlet island current current cove.','{"text":"Done. Channel crew gauge cove buoy inlet island delta current strait sail current delta shoal cove sail lagoon current channel crew gauge cliff hull beacon current hull beacon inlet island current current cove."}','','',NULL);
INSERT INTO "reviews" VALUES('S13',NULL,0,NULL,NULL,NULL,NULL,NULL,'R13','review','','','Say more. Rope inlet harbour harbour beacon marsh rope inlet rope strait beacon marsh shore cove inlet cove gauge island cliff depth shore island hull keel cove shore inlet estuary ferry anchor mast harbour.','{"text":"Say more. Rope inlet harbour harbour beacon marsh rope inlet rope strait beacon marsh shore cove inlet cove gauge island cliff depth shore island hull keel cove shore inlet estuary ferry anchor mast harbour."}','','',NULL);
INSERT INTO "reviews" VALUES('S13','R13',0,NULL,NULL,NULL,NULL,NULL,'S13/rebuttal0','rebuttal','Authors','','Done. Keel rope cliff current keel estuary buoy gauge mast shoal cove estuary shoal shoal ferry strait pier beacon pier channel rope hull gauge anchor cliff cliff buoy keel hull current channel sail.','{"text":"Done. Keel rope cliff current keel estuary buoy gauge mast shoal cove estuary shoal shoal ferry strait pier beacon pier channel rope hull gauge anchor cliff cliff buoy keel hull current channel sail."}','','',NULL);
INSERT INTO "reviews" VALUES('S14',NULL,0,NULL,NULL,NULL,NULL,NULL,'R14','review','','','Say more. Inlet inlet gauge mast ferry cove anchor gauge cliff anchor mast pier crew estuary crew cliff beacon keel delta current island strait cliff gauge cliff hull current island delta ferry estuary keel.','{"text":"Say more. Inlet inlet gauge mast ferry cove anchor gauge cliff anchor mast pier crew estuary crew cliff beacon keel delta current island strait cliff gauge cliff hull current island delta ferry estuary keel."}','','',NULL);
INSERT INTO "reviews" VALUES('S14','R14',0,NULL,NULL,NULL,NULL,NULL,'S14/rebuttal0','rebuttal','Authors','','Done. Shoal pier keel hull marsh cliff keel cove shoal strait cliff rope ferry mast delta island rope crew inlet shoal gauge cliff cove island cove lagoon lagoon harbour pier ferry marsh beacon.','{"text":"Done. Shoal pier keel hull marsh cliff keel cove shoal strait cliff rope ferry mast delta island rope crew inlet shoal gauge cliff cove island cove lagoon lagoon harbour pier ferry marsh beacon."}','','',NULL);
INSERT INTO "reviews" VALUES('S15',NULL,0,NULL,NULL,NULL,NULL,NULL,'R15','review','','','Say more. Keel current anchor inlet chart cliff chart harbour beacon inlet anchor pier channel hull gauge cliff delta delta hull depth hull crew rope buoy chart rope island strait keel cliff anchor cliff.','{"text":"Say more. Keel current anchor inlet chart cliff chart harbour beacon inlet anchor pier channel hull gauge cliff delta delta hull depth hull crew rope buoy chart rope island strait keel cliff anchor cliff."}','','',NULL);
INSERT INTO "reviews" VALUES('S15','R15',0,NULL,NULL,NULL,NULL,NULL,'S15/rebuttal0','rebuttal','Authors','','Done. Keel channel cove cove pier inlet shoal estuary harbour mast ferry sail lagoon estuary strait keel cove depth hull crew ferry shore ferry lagoon marsh lagoon strait depth hull anchor keel lagoon.','{"text":"Done. Keel channel cove cove pier inlet shoal estuary harbour mast ferry sail lagoon estuary strait keel cove depth hull crew ferry shore ferry lagoon marsh lagoon strait depth hull anchor keel lagoon."}','','',NULL);
INSERT INTO "reviews" VALUES('S16',NULL,0,NULL,NULL,NULL,NULL,NULL,'R16','review','','','Say more. Channel harbour crew anchor delta harbour channel keel cove depth harbour current sail inlet shore estuary hull sail shoal sail beacon cove inlet cove pier rope rope inlet lagoon lagoon hull delta.','{"text":"Say more. Channel harbour crew anchor delta harbour channel keel cove depth harbour current sail inlet shore estuary hull sail shoal sail beacon cove inlet cove pier rope rope inlet lagoon lagoon hull delta."}','','',NULL);
INSERT INTO "reviews" VALUES('S16','R16',0,NULL,NULL,NULL,NULL,NULL,'S16/rebuttal0','rebuttal','Authors','','Done. Mast rope mast pier delta chart shore buoy depth anchor crew cove keel marsh shoal hull shore beacon hull crew cove shore delta keel chart gauge channel estuary rope marsh hull sail.','{"text":"Done. Mast rope mast pier delta chart shore buoy depth anchor crew cove keel marsh shoal hull shore beacon hull crew cove shore delta keel chart gauge channel estuary rope marsh hull sail."}','','',NULL);
INSERT INTO "reviews" VALUES('S17',NULL,0,NULL,NULL,NULL,NULL,NULL,'R17','review','','','Say more. Hull harbour current delta estuary crew marsh crew ferry shore marsh ferry shore keel hull gauge estuary lagoon cove keel gauge strait shore inlet gauge sail hull shoal strait rope current sail.','{"text":"Say more. Hull harbour current delta estuary crew marsh crew ferry shore marsh ferry shore keel hull gauge estuary lagoon cove keel gauge strait shore inlet gauge sail hull shoal strait rope current sail."}','','',NULL);
INSERT INTO "reviews" VALUES('S17','R17',0,NULL,NULL,NULL,NULL,NULL,'S17/rebuttal0','rebuttal','Authors','','Done. Cliff rope shore estuary crew channel shoal mast inlet keel ferry gauge pier sail shoal island anchor pier sail hull hull ferry current lagoon crew pier current cliff delta anchor buoy channel.','{"text":"Done. Cliff rope shore estuary crew channel shoal mast inlet keel ferry gauge pier sail shoal island anchor pier sail hull hull ferry current lagoon crew pier current cliff delta anchor buoy channel."}','','',NULL);
CREATE TABLE revision_reviews (
	revision_id TEXT NOT NULL, 
	review_id TEXT NOT NULL, 
	imported TEXT, 
	CONSTRAINT pk_revision_reviews PRIMARY KEY (revision_id, review_id), 
	CONSTRAINT fk_revision_reviews_revision_id FOREIGN KEY(revision_id) REFERENCES revisions (id) ON DELETE CASCADE, 
	CONSTRAINT fk_revision_reviews_review_id FOREIGN KEY(review_id) REFERENCES reviews (id) ON DELETE CASCADE
);
CREATE TABLE revisions (
	before_id TEXT, 
	after_id TEXT, 
	submission_id TEXT, 
	placeholder BOOLEAN NOT NULL, 
	time DATETIME, 
	id TEXT NOT NULL, 
	hunks TEXT NOT NULL, 
	categories TEXT NOT NULL, 
	generated_by TEXT NOT NULL, 
	imported TEXT, 
	CONSTRAINT pk_revisions PRIMARY KEY (id), 
	CONSTRAINT fk_revisions_before_id FOREIGN KEY(before_id) REFERENCES versions (id) ON DELETE CASCADE, 
	CONSTRAINT fk_revisions_after_id FOREIGN KEY(after_id) REFERENCES versions (id) ON DELETE CASCADE, 
	CONSTRAINT fk_revisions_submission_id FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
CREATE TABLE sections (
	version_id TEXT, 
	parent_id TEXT, 
	placeholder BOOLEAN NOT NULL, 
	appendix BOOLEAN NOT NULL, 
	position BIGINT, 
	level BIGINT NOT NULL, 
	id TEXT NOT NULL, 
	title TEXT NOT NULL, 
	number TEXT NOT NULL, 
	label TEXT NOT NULL, 
	latex TEXT NOT NULL, 
	imported TEXT, 
	CONSTRAINT pk_sections PRIMARY KEY (id), 
	CONSTRAINT fk_sections_version_id FOREIGN KEY(version_id) REFERENCES versions (id) ON DELETE CASCADE, 
	CONSTRAINT fk_sections_parent_id FOREIGN KEY(parent_id) REFERENCES sections (id) ON DELETE SET NULL
);
INSERT INTO "sections" VALUES('2403.00000v1',NULL,0,0,0,1,'2403.00000v1/s0','Introduction','1','','\section{Introduction}

Inlet hull cliff crew crew rope marsh harbour harbour rope marsh harbour depth inlet anchor delta rope cove lagoon lagoon estuary delta estuary buoy inlet beacon depth shoal estuary estuary current shoal. The floe \cite{floe} matters in Figure~\ref{f1}.

Island gauge hull current sail shoal estuary buoy shoal ferry estuary anchor harbour mast sail chart sail delta anchor cove rope anchor shore keel beacon cove mast inlet anchor cliff crew cove. The foam \cite{foam} matters in Figure~\ref{f2}.

\begin{figure}\caption{A floe seen.}\label{f1}\end{figure}

\begin{figure}\caption{A foam seen.}\label{f2}\end{figure}',NULL);
INSERT INTO "sections" VALUES('2403.00000v1',NULL,0,0,1,1,'2403.00000v1/s1','Experiments','2','','\section{Experiments}

Buoy delta beacon depth strait ferry sail rope cliff depth inlet sail chart channel gauge lagoon chart hull ferry channel chart chart channel shoal keel keel island gauge sail island buoy mast. The silt \cite{silt} matters in Table~\ref{t1}.

Cove buoy pier cliff chart shore delta crew harbour hull crew inlet shoal estuary rope shore buoy shoal ferry hull pier pier hull strait sail delta marsh anchor hull depth ferry rope. The tide \cite{tide} matters in Table~\ref{t2}.

\begin{table}\caption{The silt scores.}\label{t1}\begin{tabular}{ll}ours & 91 \\ theirs & 17\end{tabular}\end{table}

\begin{table}\caption{The tide sizes.}\label{t2}\begin{tabular}{ll}a & 1\end{tabular}\end{table}
\begin{thebibliography}{9}\bibitem{floe} Ann Lee. \newblock What a floe is made of. \newblock 2020.
\bibitem{foam} Ann Lee. \newblock What a foam is made of. \newblock 2020.
\bibitem{silt} Ann Lee. \newblock What a silt is made of. \newblock 2020.
\bibitem{tide} Ann Lee. \newblock What a tide is made of. \newblock 2020.\end{thebibliography}\end{document}',NULL);
INSERT INTO "sections" VALUES('2403.00001v1',NULL,0,0,0,1,'2403.00001v1/s0','Introduction','1','','\section{Introduction}

Depth inlet hull beacon buoy mast strait current island channel shoal hull pier island ferry strait buoy delta depth rope inlet crew channel beacon harbour current chart island anchor current harbour rope. The dune \cite{dune} matters in Figure~\ref{f1}.

Shore ferry marsh inlet cliff buoy lagoon cove cliff shore cove chart lagoon delta current crew shoal depth pier hull shoal cove anchor island beacon island shoal shoal strait lagoon delta channel. The kelp \cite{kelp} matters in Figure~\ref{f2}.

\begin{figure}\caption{A dune seen.}\label{f1}\end{figure}

\begin{figure}\caption{A kelp seen.}\label{f2}\end{figure}',NULL);
INSERT INTO "sections" VALUES('2403.00001v1',NULL,0,0,1,1,'2403.00001v1/s1','Experiments','2','','\section{Experiments}

Cliff shoal anchor current sail shore ferry cliff estuary shoal lagoon lagoon cliff cove shoal beacon estuary gauge anchor crew cove keel depth depth shoal harbour gauge channel inlet harbour hull island. The tide \cite{tide} matters in Table~\ref{t1}.

Buoy pier delta lagoon estuary harbour mast harbour inlet cliff marsh chart island keel depth lagoon inlet keel keel chart marsh anchor harbour shoal harbour buoy current buoy lagoon hull lagoon shore. The foam \cite{foam} matters in Table~\ref{t2}.

\begin{table}\caption{The tide scores.}\label{t1}\begin{tabular}{ll}ours & 91 \\ theirs & 17\end{tabular}\end{table}

\begin{table}\caption{The foam sizes.}\label{t2}\begin{tabular}{ll}a & 1\end{tabular}\end{table}
\begin{thebibliography}{9}\bibitem{dune} Ann Lee. \newblock What a dune is made of. \newblock 2020.
\bibitem{kelp} Ann Lee. \newblock What a kelp is made of. \newblock 2020.
\bibitem{tide} Ann Lee. \newblock What a tide is made of. \newblock 2020.
\bibitem{foam} Ann Lee. \newblock What a foam is made of. \newblock 2020.\end{thebibliography}\end{document}',NULL);
INSERT INTO "sections" VALUES('2403.00002v1',NULL,0,0,0,1,'2403.00002v1/s0','Introduction','1','','\section{Introduction}

Lagoon cliff shoal lagoon gauge ferry channel depth anchor marsh marsh estuary current chart keel cove ferry rope crew keel delta shore sail cove shoal strait estuary beacon island sail hull current. The tide \cite{tide} matters in Figure~\ref{f1}.

Keel sail island depth pier ferry keel rope estuary sail gauge cove estuary chart depth depth shoal inlet beacon anchor chart cove hull lagoon keel mast crew channel marsh estuary delta hull. The foam \cite{foam} matters in Figure~\ref{f2}.

\begin{figure}\caption{A tide seen.}\label{f1}\end{figure}

\begin{figure}\caption{A foam seen.}\label{f2}\end{figure}',NULL);
INSERT INTO "sections" VALUES('2403.00002v1',NULL,0,0,1,1,'2403.00002v1/s1','Experiments','2','','\section{Experiments}

Marsh cove rope cove current inlet island crew shore keel delta ferry delta harbour channel rope depth keel keel beacon sail island sail estuary strait lagoon harbour rope depth cove inlet depth. The floe \cite{floe} matters in Table~\ref{t1}.

Rope shore shoal keel harbour keel rope shoal estuary island shore cove lagoon estuary channel beacon cliff pier anchor current ferry lagoon sail chart beacon gauge ferry current marsh cliff estuary cove. The dune \cite{dune} matters in Table~\ref{t2}.

\begin{table}\caption{The floe scores.}\label{t1}\begin{tabular}{ll}ours & 91 \\ theirs & 17\end{tabular}\end{table}

\begin{table}\caption{The dune sizes.}\label{t2}\begin{tabular}{ll}a & 1\end{tabular}\end{table}
\begin{thebibliography}{9}\bibitem{tide} Ann Lee. \newblock What a tide is made of. \newblock 2020.
\bibitem{foam} Ann Lee. \newblock What a foam is made of. \newblock 2020.
\bibitem{floe} Ann Lee. \newblock What a floe is made of. \newblock 2020.
\bibitem{dune} Ann Lee. \newblock What a dune is made of. \newblock 2020.\end{thebibliography}\end{document}',NULL);
INSERT INTO "sections" VALUES('2403.00003v1',NULL,0,0,0,1,'2403.00003v1/s0','Introduction','1','','\section{Introduction}

Lagoon cove ferry chart depth depth depth strait strait island gauge lagoon beacon buoy sail depth cliff island mast depth anchor buoy delta mast rope rope pier cove mast strait rope channel. The silt \cite{silt} matters in Figure~\ref{f1}.

Shoal mast depth estuary current channel strait lagoon delta current shoal beacon island keel pier estuary cove hull inlet depth inlet gauge depth crew delta chart shoal rope strait cliff hull sail. The kelp \cite{kelp} matters in Figure~\ref{f2}.

\begin{figure}\caption{A silt seen.}\label{f1}\end{figure}

\begin{figure}\caption{A kelp seen.}\label{f2}\end{figure}',NULL);
INSERT INTO "sections" VALUES('2403.00003v1',NULL,0,0,1,1,'2403.00003v1/s1','Experiments','2','','\section{Experiments}

Cliff buoy channel buoy harbour marsh cliff cliff mast marsh current hull estuary island marsh strait inlet sail buoy rope delta inlet strait shore mast lagoon gauge inlet beacon anchor delta anchor. The floe \cite{floe} matters in Table~\ref{t1}.

Estuary keel current inlet hull depth depth inlet cove lagoon chart keel ferry harbour inlet sail current mast anchor mast marsh ferry island hull shore current shore harbour keel beacon keel ferry. The reef \cite{reef} matters in Table~\ref{t2}.

\begin{table}\caption{The floe scores.}\label{t1}\begin{tabular}{ll}ours & 91 \\ theirs & 17\end{tabular}\end{table}

\begin{table}\caption{The reef sizes.}\label{t2}\begin{tabular}{ll}a & 1\end{tabular}\end{table}
\begin{thebibliography}{9}\bibitem{silt} Ann Lee. \newblock What a silt is made of. \newblock 2020.
\bibitem{kelp} Ann Lee. \newblock What a kelp is made of. \newblock 2020.
\bibitem{floe} Ann Lee. \newblock What a floe is made of. \newblock 2020.
\bibitem{reef} Ann Lee. \newblock What a reef is made of. \newblock 2020.\end{thebibliography}\end{document}',NULL);
INSERT INTO "sections" VALUES('2403.00004v1',NULL,0,0,0,1,'2403.00004v1/s0','Introduction','1','','\section{Introduction}

Delta island shoal harbour estuary ferry shore crew buoy island current pier pier strait sail chart shore strait shoal estuary chart depth pier cove harbour harbour inlet shoal ferry rope gauge sail. The silt \cite{silt} matters in Figure~\ref{f1}.

Hull depth island current cliff harbour gauge crew harbour inlet chart crew strait anchor cove buoy cliff delta pier marsh shore estuary current lagoon gauge gauge keel gauge lagoon ferry anchor estuary. The dune \cite{dune} matters in Figure~\ref{f2}.

\begin{figure}\caption{A silt seen.}\label{f1}\end{figure}

\begin{figure}\caption{A dune seen.}\label{f2}\end{figure}',NULL);
INSERT INTO "sections" VALUES('2403.00004v1',NULL,0,0,1,1,'2403.00004v1/s1','Experiments','2','','\section{Experiments}

Hull strait cliff crew gauge beacon rope lagoon buoy keel current ferry rope harbour estuary sail estuary pier delta lagoon chart mast current strait channel cliff channel crew keel crew beacon current. The tide \cite{tide} matters in Table~\ref{t1}.

Gauge ferry hull crew crew harbour cove pier beacon shoal buoy shore keel channel shore sail hull strait depth shoal island keel shore shore cliff depth anchor shore shoal inlet rope depth. The foam \cite{foam} matters in Table~\ref{t2}.

\begin{table}\caption{The tide scores.}\label{t1}\begin{tabular}{ll}ours & 91 \\ theirs & 17\end{tabular}\end{table}

\begin{table}\caption{The foam sizes.}\label{t2}\begin{tabular}{ll}a & 1\end{tabular}\end{table}
\begin{thebibliography}{9}\bibitem{silt} Ann Lee. \newblock What a silt is made of. \newblock 2020.
\bibitem{dune} Ann Lee. \newblock What a dune is made of. \newblock 2020.
\bibitem{tide} Ann Lee. \newblock What a tide is made of. \newblock 2020.
\bibitem{foam} Ann Lee. \newblock What a foam is made of. \newblock 2020.\end{thebibliography}\end{document}',NULL);
INSERT INTO "sections" VALUES('2403.00005v1',NULL,0,0,0,1,'2403.00005v1/s0','Introduction','1','','\section{Introduction}

Island shoal depth cliff harbour gauge estuary lagoon keel buoy inlet rope keel chart chart keel delta cove chart shoal current sail shore estuary buoy estuary shoal keel pier island crew buoy. The kelp \cite{kelp} matters in Figure~\ref{f1}.

Cove shoal inlet shoal hull shore keel chart current cove harbour strait beacon cove cliff buoy keel ferry shoal anchor lagoon keel depth pier shoal inlet delta gauge channel lagoon crew depth. The gale \cite{gale} matters in Figure~\ref{f2}.

\begin{figure}\caption{A kelp seen.}\label{f1}\end{figure}

\begin{figure}\caption{A gale seen.}\label{f2}\end{figure}',NULL);
INSERT INTO "sections" VALUES('2403.00005v1',NULL,0,0,1,1,'2403.00005v1/s1','Experiments','2','','\section{Experiments}

Sail keel crew gauge gauge mast crew chart hull pier buoy hull rope marsh buoy cliff island cliff channel chart depth sail channel buoy lagoon cove mast beacon hull channel channel crew. The dune \cite{dune} matters in Table~\ref{t1}.

Shore crew strait marsh shoal rope mast current shore marsh anchor gauge estuary estuary anchor hull ferry strait current estuary current keel channel estuary shoal harbour keel shore hull gauge current anchor. The foam \cite{foam} matters in Table~\ref{t2}.

\begin{table}\caption{The dune scores.}\label{t1}\begin{tabular}{ll}ours & 91 \\ theirs & 17\end{tabular}\end{table}

\begin{table}\caption{The foam sizes.}\label{t2}\begin{tabular}{ll}a & 1\end{tabular}\end{table}
\begin{thebibliography}{9}\bibitem{kelp} Ann Lee. \newblock What a kelp is made of. \newblock 2020.
\bibitem{gale} Ann Lee. \newblock What a gale is made of. \newblock 2020.
\bibitem{dune} Ann Lee. \newblock What a dune is made of. \newblock 2020.
\bibitem{foam} Ann Lee. \newblock What a foam is made of. \newblock 2020.\end{thebibliography}\end{document}',NULL);
INSERT INTO "sections" VALUES('2403.00006v1',NULL,0,0,0,1,'2403.00006v1/s0','Introduction','1','','\section{Introduction}

Inlet cove chart beacon lagoon cliff shoal inlet cliff delta depth rope keel rope cliff inlet depth mast estuary shore island chart ferry pier mast marsh crew gauge delta anchor crew chart. The reef \cite{reef} matters in Figure~\ref{f1}.

Current shore sail cove ferry shore sail rope anchor harbour anchor beacon mast estuary gauge ferry mast inlet current crew gauge lagoon island shore chart channel sail harbour current inlet sail harbour. The silt \cite{silt} matters in Figure~\ref{f2}.

\begin{figure}\caption{A reef seen.}\label{f1}\end{figure}

\begin{figure}\caption{A silt seen.}\label{f2}\end{figure}',NULL);
INSERT INTO "sections" VALUES('2403.00006v1',NULL,0,0,1,1,'2403.00006v1/s1','Experiments','2','','\section{Experiments}

Cove inlet mast harbour lagoon sail inlet buoy crew delta cove harbour strait pier shoal mast chart strait gauge anchor hull island sail beacon beacon harbour shore inlet gauge island depth delta. The dune \cite{dune} matters in Table~\ref{t1}.

Delta hull channel marsh beacon estuary marsh lagoon rope crew chart pier hull island strait buoy strait harbour beacon harbour cliff chart beacon depth keel mast cove island hull cliff island rope. The tide \cite{tide} matters in Table~\ref{t2}.

\begin{table}\caption{The dune scores.}\label{t1}\begin{tabular}{ll}ours & 91 \\ theirs & 17\end{tabular}\end{table}

\begin{table}\caption{The tide sizes.}\label{t2}\begin{tabular}{ll}a & 1\end{tabular}\end{table}
\begin{thebibliography}{9}\bibitem{reef} Ann Lee. \newblock What a reef is made of. \newblock 2020.
\bibitem{silt} Ann Lee. \newblock What a silt is made of. \newblock 2020.
\bibitem{dune} Ann Lee. \newblock What a dune is made of. \newblock 2020.
\bibitem{tide} Ann Lee. \newblock What a tide is made of. \newblock 2020.\end{thebibliography}\end{document}',NULL);
INSERT INTO "sections" VALUES('2403.00007v1',NULL,0,0,0,1,'2403.00007v1/s0','Introduction','1','','\section{Introduction}

Strait keel channel island shoal cove current inlet current island hull channel anchor anchor anchor anchor delta ferry estuary mast channel mast beacon channel anchor shoal strait delta strait keel sail rope. The gale \cite{gale} matters in Figure~\ref{f1}.

Current gauge lagoon pier hull hull channel anchor anchor mast current cliff rope chart beacon beacon cove pier marsh inlet inlet strait island channel cliff beacon depth keel cove pier island lagoon. The reef \cite{reef} matters in Figure~\ref{f2}.

\begin{figure}\caption{A gale seen.}\label{f1}\end{figure}

\begin{figure}\caption{A reef seen.}\label{f2}\end{figure}',NULL);
INSERT INTO "sections" VALUES('2403.00007v1',NULL,0,0,1,1,'2403.00007v1/s1','Experiments','2','','\section{Experiments}

Anchor beacon lagoon lagoon current beacon marsh shoal hull inlet sail buoy island hull marsh pier cliff ferry shore depth pier chart island hull shoal beacon ferry inlet channel pier gauge chart. The silt \cite{silt} matters in Table~\ref{t1}.

Shore harbour buoy channel rope pier cliff anchor cove beacon beacon pier shoal inlet lagoon current cove shoal current pier gauge marsh cliff pier inlet shoal inlet chart marsh current cliff marsh. The tide \cite{tide} matters in Table~\ref{t2}.

\begin{table}\caption{The silt scores.}\label{t1}\begin{tabular}{ll}ours & 91 \\ theirs & 17\end{tabular}\end{table}

\begin{table}\caption{The tide sizes.}\label{t2}\begin{tabular}{ll}a & 1\end{tabular}\end{table}
\begin{thebibliography}{9}\bibitem{gale} Ann Lee. \newblock What a gale is made of. \newblock 2020.
\bibitem{reef} Ann Lee. \newblock What a reef is made of. \newblock 2020.
\bibitem{silt} Ann Lee. \newblock What a silt is made of. \newblock 2020.
\bibitem{tide} Ann Lee. \newblock What a tide is made of. \newblock 2020.\end{thebibliography}\end{document}',NULL);
INSERT INTO "sections" VALUES('S0/v1',NULL,0,0,0,1,'S0/v1/s0','Method','','','',NULL);
INSERT INTO "sections" VALUES('S1/v1',NULL,0,0,0,1,'S1/v1/s0','Method','','','',NULL);
INSERT INTO "sections" VALUES('S2/v1',NULL,0,0,0,1,'S2/v1/s0','Method','','','',NULL);
INSERT INTO "sections" VALUES('S3/v1',NULL,0,0,0,1,'S3/v1/s0','Method','','','',NULL);
INSERT INTO "sections" VALUES('S4/v1',NULL,0,0,0,1,'S4/v1/s0','Method','','','',NULL);
INSERT INTO "sections" VALUES('S5/v1',NULL,0,0,0,1,'S5/v1/s0','Method','','','',NULL);
INSERT INTO "sections" VALUES('S6/v1',NULL,0,0,0,1,'S6/v1/s0','Method','','','',NULL);
INSERT INTO "sections" VALUES('S7/v1',NULL,0,0,0,1,'S7/v1/s0','Method','','','',NULL);
INSERT INTO "sections" VALUES('S8/v1',NULL,0,0,0,1,'S8/v1/s0','Method','','','',NULL);
INSERT INTO "sections" VALUES('S9/v1',NULL,0,0,0,1,'S9/v1/s0','Method','','','',NULL);
INSERT INTO "sections" VALUES('S10/v1',NULL,0,0,0,1,'S10/v1/s0','Method','','','',NULL);
INSERT INTO "sections" VALUES('S11/v1',NULL,0,0,0,1,'S11/v1/s0','Method','','','',NULL);
INSERT INTO "sections" VALUES('S12/v1',NULL,0,0,0,1,'S12/v1/s0','Method','','','',NULL);
INSERT INTO "sections" VALUES('S13/v1',NULL,0,0,0,1,'S13/v1/s0','Method','','','',NULL);
INSERT INTO "sections" VALUES('S14/v1',NULL,0,0,0,1,'S14/v1/s0','Method','','','',NULL);
INSERT INTO "sections" VALUES('S15/v1',NULL,0,0,0,1,'S15/v1/s0','Method','','','',NULL);
INSERT INTO "sections" VALUES('S16/v1',NULL,0,0,0,1,'S16/v1/s0','Method','','','',NULL);
INSERT INTO "sections" VALUES('S17/v1',NULL,0,0,0,1,'S17/v1/s0','Method','','','',NULL);
CREATE TABLE share_states (
	share_id INTEGER NOT NULL, 
	reader_id INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	CONSTRAINT pk_share_states PRIMARY KEY (share_id), 
	CONSTRAINT fk_share_states_share_id FOREIGN KEY(share_id) REFERENCES shares (id) ON DELETE CASCADE, 
	CONSTRAINT fk_share_states_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id)
);
CREATE TABLE shares (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	reader_id INTEGER NOT NULL, 
	recipient_id INTEGER, 
	paper_id TEXT NOT NULL, 
	note TEXT NOT NULL, 
	day DATE, 
	made_at DATETIME NOT NULL, 
	CONSTRAINT fk_shares_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id), 
	CONSTRAINT fk_shares_recipient_id FOREIGN KEY(recipient_id) REFERENCES readers (id), 
	CONSTRAINT fk_shares_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id)
);
CREATE TABLE shown (
	reader_id INTEGER NOT NULL, 
	paper_id TEXT NOT NULL, 
	day DATE NOT NULL, 
	CONSTRAINT pk_shown PRIMARY KEY (reader_id, paper_id), 
	CONSTRAINT fk_shown_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id), 
	CONSTRAINT fk_shown_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id)
);
CREATE TABLE snapshots (
	reader_id INTEGER NOT NULL, 
	day DATE NOT NULL, 
	profile JSON NOT NULL, 
	CONSTRAINT pk_snapshots PRIMARY KEY (reader_id, day), 
	CONSTRAINT fk_snapshots_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id)
);
CREATE TABLE spellings (
	id BIGINT NOT NULL, 
	year BIGINT, 
	title TEXT NOT NULL, 
	authors TEXT NOT NULL, 
	journal TEXT NOT NULL, 
	place TEXT NOT NULL, 
	readers TEXT NOT NULL, 
	arxiv_id TEXT NOT NULL, 
	doi TEXT NOT NULL, 
	work_id TEXT NOT NULL, 
	by_title BIGINT, 
	by_place BIGINT, 
	by_opening BIGINT, 
	by_ending BIGINT, 
	paper_id TEXT, 
	CONSTRAINT pk_spellings PRIMARY KEY (id)
);
INSERT INTO "spellings" VALUES(68082867865739280,2020,'what a floe is made of','["a lee"]','','','','','','lee-what-floe-is-8596',8847075239350463462,NULL,5645026135615645336,7129049334368526678,NULL);
INSERT INTO "spellings" VALUES(1069722273487089526,2020,'what a silt is made of','["a lee"]','','','','','','lee-what-silt-is-abfb',8265182348643943903,NULL,7872123865072614701,6653837535917762625,NULL);
INSERT INTO "spellings" VALUES(2340155023487750316,2020,'what a foam is made of','["a lee"]','','','','','','lee-what-foam-is-db37',2389883157766706115,NULL,2634161688450679534,8712805028197156818,NULL);
INSERT INTO "spellings" VALUES(4938910161708442678,2020,'what a tide is made of','["a lee"]','','','','','','lee-what-tide-is-c6cb',3645322403359381476,NULL,3901530138462437989,8154520659575668657,NULL);
INSERT INTO "spellings" VALUES(5217675903473243412,2020,'what a kelp is made of','["a lee"]','','','','','','lee-what-kelp-is-fddd',1615720013840725659,NULL,3386931810980770895,3395959525881580738,NULL);
INSERT INTO "spellings" VALUES(7681434311117851357,2020,'what a dune is made of','["a lee"]','','','','','','lee-what-dune-is-4ef4',5015326099190075526,NULL,2139503475405409919,1088504910280090154,NULL);
INSERT INTO "spellings" VALUES(8427103066138482647,2020,'what a reef is made of','["a lee"]','','','','','','lee-what-reef-is-767e',2159992772235900775,NULL,8170961362780669989,7009454696282176934,NULL);
INSERT INTO "spellings" VALUES(4337960594141218501,2020,'what a gale is made of','["a lee"]','','','','','','lee-what-gale-is-c697',1849758630912734726,NULL,7860788974655176623,6796399477354951729,NULL);
CREATE TABLE spelt (
	id INTEGER NOT NULL, 
	citation_id TEXT, 
	spelling_id BIGINT NOT NULL, 
	time DATETIME NOT NULL, 
	CONSTRAINT pk_spelt PRIMARY KEY (id), 
	CONSTRAINT fk_spelt_citation_id FOREIGN KEY(citation_id) REFERENCES citations (id) ON DELETE SET NULL
);
INSERT INTO "spelt" VALUES(1,'2403.00000v1/c0',68082867865739280,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(2,'2403.00000v1/c1',2340155023487750316,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(3,'2403.00000v1/c2',1069722273487089526,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(4,'2403.00000v1/c3',4938910161708442678,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(5,'2403.00001v1/c0',7681434311117851357,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(6,'2403.00001v1/c1',5217675903473243412,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(7,'2403.00001v1/c2',4938910161708442678,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(8,'2403.00001v1/c3',2340155023487750316,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(9,'2403.00002v1/c0',4938910161708442678,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(10,'2403.00002v1/c1',2340155023487750316,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(11,'2403.00002v1/c2',68082867865739280,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(12,'2403.00002v1/c3',7681434311117851357,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(13,'2403.00003v1/c0',1069722273487089526,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(14,'2403.00003v1/c1',5217675903473243412,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(15,'2403.00003v1/c2',68082867865739280,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(16,'2403.00003v1/c3',8427103066138482647,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(17,'2403.00004v1/c0',1069722273487089526,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(18,'2403.00004v1/c1',7681434311117851357,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(19,'2403.00004v1/c2',4938910161708442678,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(20,'2403.00004v1/c3',2340155023487750316,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(21,'2403.00005v1/c0',5217675903473243412,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(22,'2403.00005v1/c1',4337960594141218501,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(23,'2403.00005v1/c2',7681434311117851357,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(24,'2403.00005v1/c3',2340155023487750316,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(25,'2403.00006v1/c0',8427103066138482647,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(26,'2403.00006v1/c1',1069722273487089526,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(27,'2403.00006v1/c2',7681434311117851357,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(28,'2403.00006v1/c3',4938910161708442678,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(29,'2403.00007v1/c0',4337960594141218501,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(30,'2403.00007v1/c1',8427103066138482647,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(31,'2403.00007v1/c2',1069722273487089526,'2024-03-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(32,'2403.00007v1/c3',4938910161708442678,'2024-03-31 00:00:00.000000');
CREATE TABLE submission_authors (
	submission_id TEXT NOT NULL, 
	author_id TEXT NOT NULL, 
	position BIGINT, 
	time DATETIME, 
	name TEXT NOT NULL, 
	imported TEXT, 
	CONSTRAINT pk_submission_authors PRIMARY KEY (submission_id, author_id), 
	CONSTRAINT fk_submission_authors_submission_id FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE, 
	CONSTRAINT fk_submission_authors_author_id FOREIGN KEY(author_id) REFERENCES authors (id) ON DELETE CASCADE
);
CREATE TABLE submission_sketches (
	id TEXT NOT NULL, 
	sketch BLOB NOT NULL, 
	CONSTRAINT pk_submission_sketches PRIMARY KEY (id), 
	CONSTRAINT fk_submission_sketches_id FOREIGN KEY(id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "submission_sketches" VALUES('S0',X'5AFE768B');
INSERT INTO "submission_sketches" VALUES('S1',X'E7590BF8');
INSERT INTO "submission_sketches" VALUES('S10',X'35EA89C7');
INSERT INTO "submission_sketches" VALUES('S11',X'5F24F9C4');
INSERT INTO "submission_sketches" VALUES('S12',X'47B46F83');
INSERT INTO "submission_sketches" VALUES('S13',X'35DBB553B7E23493');
INSERT INTO "submission_sketches" VALUES('S14',X'264C4354E6F417B1');
INSERT INTO "submission_sketches" VALUES('S15',X'9FF3BEAC');
INSERT INTO "submission_sketches" VALUES('S16',X'EFC391E1');
INSERT INTO "submission_sketches" VALUES('S17',X'F097F295');
INSERT INTO "submission_sketches" VALUES('S2',X'08D079B0');
INSERT INTO "submission_sketches" VALUES('S3',X'BBE19EC2');
INSERT INTO "submission_sketches" VALUES('S4',X'04383A8E');
INSERT INTO "submission_sketches" VALUES('S5',X'32B525E0');
INSERT INTO "submission_sketches" VALUES('S6',X'9781289C');
INSERT INTO "submission_sketches" VALUES('S7',X'04236BDA');
INSERT INTO "submission_sketches" VALUES('S8',X'DDF305A5');
INSERT INTO "submission_sketches" VALUES('S9',X'A605B9A3');
CREATE TABLE submissions (
	paper_id TEXT, 
	placeholder BOOLEAN NOT NULL, 
	time DATETIME, 
	modified DATETIME, 
	decided DATETIME, 
	id TEXT NOT NULL, 
	venue TEXT NOT NULL, 
	title TEXT NOT NULL, 
	abstract TEXT NOT NULL, 
	keywords TEXT NOT NULL, 
	area TEXT NOT NULL, 
	pdf TEXT NOT NULL, 
	decision TEXT NOT NULL, 
	outcome TEXT NOT NULL, 
	presentation TEXT NOT NULL, 
	arxiv_id TEXT NOT NULL, 
	imported TEXT, linked_by TEXT DEFAULT '' NOT NULL, 
	CONSTRAINT pk_submissions PRIMARY KEY (id), 
	CONSTRAINT fk_submissions_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE SET NULL
);
INSERT INTO "submissions" VALUES(NULL,0,NULL,NULL,NULL,'S0','ICLR.cc/2019/Conference','Submission 0','We give a rigorous proof of the main theorem. Marsh strait marsh delta gauge harbour estuary marsh.','[]','','','accepted','accepted','','',NULL,'');
INSERT INTO "submissions" VALUES(NULL,0,NULL,NULL,NULL,'S1','ICLR.cc/2020/Conference','Submission 1','We give only some vague, hasty guesses. Rope ferry anchor cove lagoon harbour harbour estuary.','[]','','','rejected','rejected','','',NULL,'');
INSERT INTO "submissions" VALUES(NULL,0,NULL,NULL,NULL,'S2','ICLR.cc/2021/Conference','Submission 2','We give a rigorous proof of the main theorem. Hull keel island crew estuary cliff delta marsh.','[]','','','accepted','accepted','','',NULL,'');
INSERT INTO "submissions" VALUES(NULL,0,NULL,NULL,NULL,'S3','ICLR.cc/2019/Conference','Submission 3','We give only some vague, hasty guesses. Inlet mast chart harbour channel buoy sail hull.','[]','','','rejected','rejected','','',NULL,'');
INSERT INTO "submissions" VALUES(NULL,0,NULL,NULL,NULL,'S4','ICLR.cc/2020/Conference','Submission 4','We give a rigorous proof of the main theorem. Beacon lagoon keel inlet keel hull marsh ferry.','[]','','','accepted','accepted','','',NULL,'');
INSERT INTO "submissions" VALUES(NULL,0,NULL,NULL,NULL,'S5','ICLR.cc/2021/Conference','Submission 5','We give only some vague, hasty guesses. Island shore sail shoal ferry estuary strait cliff.','[]','','','rejected','rejected','','',NULL,'');
INSERT INTO "submissions" VALUES(NULL,0,NULL,NULL,NULL,'S6','ICLR.cc/2019/Conference','Submission 6','We give a rigorous proof of the main theorem. Marsh delta island beacon crew buoy cove gauge.','[]','','','accepted','accepted','','',NULL,'');
INSERT INTO "submissions" VALUES(NULL,0,NULL,NULL,NULL,'S7','ICLR.cc/2020/Conference','Submission 7','We give only some vague, hasty guesses. Chart inlet delta lagoon cliff buoy marsh rope.','[]','','','rejected','rejected','','',NULL,'');
INSERT INTO "submissions" VALUES(NULL,0,NULL,NULL,NULL,'S8','ICLR.cc/2021/Conference','Submission 8','We give a rigorous proof of the main theorem. Estuary cliff cliff channel crew cliff hull delta.','[]','','','accepted','accepted','','',NULL,'');
INSERT INTO "submissions" VALUES(NULL,0,NULL,NULL,NULL,'S9','ICLR.cc/2019/Conference','Submission 9','We give only some vague, hasty guesses. Beacon harbour keel gauge ferry current island depth.','[]','','','rejected','rejected','','',NULL,'');
INSERT INTO "submissions" VALUES(NULL,0,NULL,NULL,NULL,'S10','ICLR.cc/2020/Conference','Submission 10','We give a rigorous proof of the main theorem. Cliff keel anchor gauge beacon ferry buoy crew.','[]','','','accepted','accepted','','',NULL,'');
INSERT INTO "submissions" VALUES(NULL,0,NULL,NULL,NULL,'S11','ICLR.cc/2021/Conference','Submission 11','We give only some vague, hasty guesses. Inlet sail harbour ferry inlet shore channel current.','[]','','','rejected','rejected','','',NULL,'');
INSERT INTO "submissions" VALUES(NULL,0,NULL,NULL,NULL,'S12','ICLR.cc/2019/Conference','Submission 12','We give a rigorous proof of the main theorem. Mast depth lagoon pier crew delta marsh chart.','[]','','','accepted','accepted','','',NULL,'');
INSERT INTO "submissions" VALUES(NULL,0,NULL,NULL,NULL,'S13','ICLR.cc/2020/Conference','Submission 13','We give only some vague, hasty guesses. Mast shore inlet depth harbour mast harbour keel.','[]','','','rejected','rejected','','',NULL,'');
INSERT INTO "submissions" VALUES(NULL,0,NULL,NULL,NULL,'S14','ICLR.cc/2021/Conference','Submission 14','We give a rigorous proof of the main theorem. Depth chart island delta harbour estuary harbour depth.','[]','','','accepted','accepted','','',NULL,'');
INSERT INTO "submissions" VALUES(NULL,0,NULL,NULL,NULL,'S15','ICLR.cc/2019/Conference','Submission 15','We give only some vague, hasty guesses. Anchor hull shoal cove crew current gauge depth.','[]','','','rejected','rejected','','',NULL,'');
INSERT INTO "submissions" VALUES(NULL,0,NULL,NULL,NULL,'S16','ICLR.cc/2020/Conference','Submission 16','We give a rigorous proof of the main theorem. Strait buoy hull sail ferry mast depth beacon.','[]','','','accepted','accepted','','',NULL,'');
INSERT INTO "submissions" VALUES(NULL,0,NULL,NULL,NULL,'S17','ICLR.cc/2021/Conference','Submission 17','We give only some vague, hasty guesses. Shore sail anchor hull estuary pier chart chart.','[]','','','rejected','rejected','','',NULL,'');
CREATE TABLE table_citations (
	table_id TEXT NOT NULL, 
	citation_id TEXT NOT NULL, 
	imported TEXT, 
	CONSTRAINT pk_table_citations PRIMARY KEY (table_id, citation_id), 
	CONSTRAINT fk_table_citations_table_id FOREIGN KEY(table_id) REFERENCES tables (id) ON DELETE CASCADE, 
	CONSTRAINT fk_table_citations_citation_id FOREIGN KEY(citation_id) REFERENCES citations (id) ON DELETE CASCADE
);
CREATE TABLE tables (
	version_id TEXT, 
	section_id TEXT, 
	placeholder BOOLEAN NOT NULL, 
	position BIGINT, 
	id TEXT NOT NULL, 
	caption TEXT NOT NULL, 
	label TEXT NOT NULL, 
	number TEXT NOT NULL, 
	cells TEXT NOT NULL, 
	cites TEXT NOT NULL, 
	caption_latex TEXT NOT NULL, 
	latex TEXT NOT NULL, 
	imported TEXT, images TEXT DEFAULT '[]' NOT NULL, 
	CONSTRAINT pk_tables PRIMARY KEY (id), 
	CONSTRAINT fk_tables_version_id FOREIGN KEY(version_id) REFERENCES versions (id) ON DELETE CASCADE, 
	CONSTRAINT fk_tables_section_id FOREIGN KEY(section_id) REFERENCES sections (id) ON DELETE SET NULL
);
INSERT INTO "tables" VALUES('2403.00000v1','2403.00000v1/s1',0,0,'2403.00000v1/t0','The silt scores.','t1','1','[["ours","91"],["theirs","17"]]','[]','The silt scores.','\begin{table}\caption{The silt scores.}\label{t1}\begin{tabular}{ll}ours & 91 \\ theirs & 17\end{tabular}\end{table}',NULL,'[]');
INSERT INTO "tables" VALUES('2403.00000v1','2403.00000v1/s1',0,1,'2403.00000v1/t1','The tide sizes.','t2','2','[["a","1"]]','[]','The tide sizes.','\begin{table}\caption{The tide sizes.}\label{t2}\begin{tabular}{ll}a & 1\end{tabular}\end{table}',NULL,'[]');
INSERT INTO "tables" VALUES('2403.00001v1','2403.00001v1/s1',0,0,'2403.00001v1/t0','The tide scores.','t1','1','[["ours","91"],["theirs","17"]]','[]','The tide scores.','\begin{table}\caption{The tide scores.}\label{t1}\begin{tabular}{ll}ours & 91 \\ theirs & 17\end{tabular}\end{table}',NULL,'[]');
INSERT INTO "tables" VALUES('2403.00001v1','2403.00001v1/s1',0,1,'2403.00001v1/t1','The foam sizes.','t2','2','[["a","1"]]','[]','The foam sizes.','\begin{table}\caption{The foam sizes.}\label{t2}\begin{tabular}{ll}a & 1\end{tabular}\end{table}',NULL,'[]');
INSERT INTO "tables" VALUES('2403.00002v1','2403.00002v1/s1',0,0,'2403.00002v1/t0','The floe scores.','t1','1','[["ours","91"],["theirs","17"]]','[]','The floe scores.','\begin{table}\caption{The floe scores.}\label{t1}\begin{tabular}{ll}ours & 91 \\ theirs & 17\end{tabular}\end{table}',NULL,'[]');
INSERT INTO "tables" VALUES('2403.00002v1','2403.00002v1/s1',0,1,'2403.00002v1/t1','The dune sizes.','t2','2','[["a","1"]]','[]','The dune sizes.','\begin{table}\caption{The dune sizes.}\label{t2}\begin{tabular}{ll}a & 1\end{tabular}\end{table}',NULL,'[]');
INSERT INTO "tables" VALUES('2403.00003v1','2403.00003v1/s1',0,0,'2403.00003v1/t0','The floe scores.','t1','1','[["ours","91"],["theirs","17"]]','[]','The floe scores.','\begin{table}\caption{The floe scores.}\label{t1}\begin{tabular}{ll}ours & 91 \\ theirs & 17\end{tabular}\end{table}',NULL,'[]');
INSERT INTO "tables" VALUES('2403.00003v1','2403.00003v1/s1',0,1,'2403.00003v1/t1','The reef sizes.','t2','2','[["a","1"]]','[]','The reef sizes.','\begin{table}\caption{The reef sizes.}\label{t2}\begin{tabular}{ll}a & 1\end{tabular}\end{table}',NULL,'[]');
INSERT INTO "tables" VALUES('2403.00004v1','2403.00004v1/s1',0,0,'2403.00004v1/t0','The tide scores.','t1','1','[["ours","91"],["theirs","17"]]','[]','The tide scores.','\begin{table}\caption{The tide scores.}\label{t1}\begin{tabular}{ll}ours & 91 \\ theirs & 17\end{tabular}\end{table}',NULL,'[]');
INSERT INTO "tables" VALUES('2403.00004v1','2403.00004v1/s1',0,1,'2403.00004v1/t1','The foam sizes.','t2','2','[["a","1"]]','[]','The foam sizes.','\begin{table}\caption{The foam sizes.}\label{t2}\begin{tabular}{ll}a & 1\end{tabular}\end{table}',NULL,'[]');
INSERT INTO "tables" VALUES('2403.00005v1','2403.00005v1/s1',0,0,'2403.00005v1/t0','The dune scores.','t1','1','[["ours","91"],["theirs","17"]]','[]','The dune scores.','\begin{table}\caption{The dune scores.}\label{t1}\begin{tabular}{ll}ours & 91 \\ theirs & 17\end{tabular}\end{table}',NULL,'[]');
INSERT INTO "tables" VALUES('2403.00005v1','2403.00005v1/s1',0,1,'2403.00005v1/t1','The foam sizes.','t2','2','[["a","1"]]','[]','The foam sizes.','\begin{table}\caption{The foam sizes.}\label{t2}\begin{tabular}{ll}a & 1\end{tabular}\end{table}',NULL,'[]');
INSERT INTO "tables" VALUES('2403.00006v1','2403.00006v1/s1',0,0,'2403.00006v1/t0','The dune scores.','t1','1','[["ours","91"],["theirs","17"]]','[]','The dune scores.','\begin{table}\caption{The dune scores.}\label{t1}\begin{tabular}{ll}ours & 91 \\ theirs & 17\end{tabular}\end{table}',NULL,'[]');
INSERT INTO "tables" VALUES('2403.00006v1','2403.00006v1/s1',0,1,'2403.00006v1/t1','The tide sizes.','t2','2','[["a","1"]]','[]','The tide sizes.','\begin{table}\caption{The tide sizes.}\label{t2}\begin{tabular}{ll}a & 1\end{tabular}\end{table}',NULL,'[]');
INSERT INTO "tables" VALUES('2403.00007v1','2403.00007v1/s1',0,0,'2403.00007v1/t0','The silt scores.','t1','1','[["ours","91"],["theirs","17"]]','[]','The silt scores.','\begin{table}\caption{The silt scores.}\label{t1}\begin{tabular}{ll}ours & 91 \\ theirs & 17\end{tabular}\end{table}',NULL,'[]');
INSERT INTO "tables" VALUES('2403.00007v1','2403.00007v1/s1',0,1,'2403.00007v1/t1','The tide sizes.','t2','2','[["a","1"]]','[]','The tide sizes.','\begin{table}\caption{The tide sizes.}\label{t2}\begin{tabular}{ll}a & 1\end{tabular}\end{table}',NULL,'[]');
CREATE TABLE unmerged (
	citation_id TEXT NOT NULL, 
	CONSTRAINT pk_unmerged PRIMARY KEY (citation_id), 
	CONSTRAINT fk_unmerged_citation_id FOREIGN KEY(citation_id) REFERENCES citations (id) ON DELETE CASCADE
);
CREATE TABLE unrestored (
	version_id TEXT NOT NULL, 
	CONSTRAINT pk_unrestored PRIMARY KEY (version_id), 
	CONSTRAINT fk_unrestored_version_id FOREIGN KEY(version_id) REFERENCES versions (id) ON DELETE CASCADE
);
CREATE TABLE unsought (
	id TEXT NOT NULL, 
	CONSTRAINT pk_unsought PRIMARY KEY (id), 
	CONSTRAINT fk_unsought_id FOREIGN KEY(id) REFERENCES submissions (id) ON DELETE CASCADE
);
CREATE TABLE usage (
	day DATE NOT NULL, 
	purpose TEXT NOT NULL, 
	model TEXT NOT NULL, 
	calls BIGINT NOT NULL, 
	prompt_tokens BIGINT NOT NULL, 
	completion_tokens BIGINT NOT NULL, 
	parsed BIGINT NOT NULL, 
	failed BIGINT NOT NULL, 
	CONSTRAINT pk_usage PRIMARY KEY (day, purpose, model)
);
CREATE TABLE version_authors (
	version_id TEXT NOT NULL, 
	author_id TEXT NOT NULL, 
	position BIGINT, 
	name TEXT NOT NULL, 
	imported TEXT, 
	CONSTRAINT pk_version_authors PRIMARY KEY (version_id, author_id), 
	CONSTRAINT fk_version_authors_version_id FOREIGN KEY(version_id) REFERENCES versions (id) ON DELETE CASCADE, 
	CONSTRAINT fk_version_authors_author_id FOREIGN KEY(author_id) REFERENCES authors (id) ON DELETE CASCADE
);
INSERT INTO "version_authors" VALUES('2403.00000v1','2403.00000/adaquill1',0,'Ada Quill',NULL);
INSERT INTO "version_authors" VALUES('2403.00000v1','2403.00000/boreed1',1,'Bo Reed',NULL);
INSERT INTO "version_authors" VALUES('2403.00001v1','2403.00000/adaquill1',0,'Ada Quill',NULL);
INSERT INTO "version_authors" VALUES('2403.00001v1','2403.00000/boreed1',1,'Bo Reed',NULL);
INSERT INTO "version_authors" VALUES('2403.00002v1','2403.00000/adaquill1',0,'Ada Quill',NULL);
INSERT INTO "version_authors" VALUES('2403.00002v1','2403.00000/boreed1',1,'Bo Reed',NULL);
INSERT INTO "version_authors" VALUES('2403.00003v1','2403.00000/adaquill1',0,'Ada Quill',NULL);
INSERT INTO "version_authors" VALUES('2403.00003v1','2403.00000/boreed1',1,'Bo Reed',NULL);
INSERT INTO "version_authors" VALUES('2403.00004v1','2403.00000/adaquill1',0,'Ada Quill',NULL);
INSERT INTO "version_authors" VALUES('2403.00004v1','2403.00000/boreed1',1,'Bo Reed',NULL);
INSERT INTO "version_authors" VALUES('2403.00005v1','2403.00000/adaquill1',0,'Ada Quill',NULL);
INSERT INTO "version_authors" VALUES('2403.00005v1','2403.00000/boreed1',1,'Bo Reed',NULL);
INSERT INTO "version_authors" VALUES('2403.00006v1','2403.00000/adaquill1',0,'Ada Quill',NULL);
INSERT INTO "version_authors" VALUES('2403.00006v1','2403.00000/boreed1',1,'Bo Reed',NULL);
INSERT INTO "version_authors" VALUES('2403.00007v1','2403.00000/adaquill1',0,'Ada Quill',NULL);
INSERT INTO "version_authors" VALUES('2403.00007v1','2403.00000/boreed1',1,'Bo Reed',NULL);
CREATE TABLE version_categories (
	version_id TEXT NOT NULL, 
	category_id TEXT NOT NULL, 
	imported TEXT, 
	CONSTRAINT pk_version_categories PRIMARY KEY (version_id, category_id), 
	CONSTRAINT fk_version_categories_version_id FOREIGN KEY(version_id) REFERENCES versions (id) ON DELETE CASCADE, 
	CONSTRAINT fk_version_categories_category_id FOREIGN KEY(category_id) REFERENCES categories (id) ON DELETE CASCADE
);
CREATE TABLE versions (
	paper_id TEXT, 
	submission_id TEXT, 
	placeholder BOOLEAN NOT NULL, 
	number BIGINT, 
	citation_count BIGINT, 
	time DATETIME, 
	counted DATETIME, 
	id TEXT NOT NULL, 
	title TEXT NOT NULL, 
	abstract TEXT NOT NULL, 
	format TEXT NOT NULL, 
	fingerprint TEXT NOT NULL, 
	byline TEXT NOT NULL, 
	affiliations TEXT NOT NULL, 
	warnings TEXT NOT NULL, 
	research_question TEXT NOT NULL, 
	method_description TEXT NOT NULL, 
	generated_by TEXT NOT NULL, 
	imported TEXT, estimated BOOLEAN DEFAULT 0 NOT NULL, 
	CONSTRAINT pk_versions PRIMARY KEY (id), 
	CONSTRAINT fk_versions_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE CASCADE, 
	CONSTRAINT fk_versions_submission_id FOREIGN KEY(submission_id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "versions" VALUES('2403.00000',NULL,0,1,NULL,'2024-03-31 00:00:00.000000',NULL,'2403.00000v1','Sea study 0','Marsh cove shore sail channel sail current sail harbour delta strait chart sail rope lagoon pier shore depth cove crew ferry crew pier pier island anchor current rope hull ferry gauge gauge.','latex','fe1cb5f5321900db29f8f0a4199cb7fb','[{"name":"Ada Quill","affiliations":[]},{"name":"Bo Reed","affiliations":[]}]','[]','[]','','','',NULL,1);
INSERT INTO "versions" VALUES('2403.00001',NULL,0,1,NULL,'2024-03-31 00:00:00.000000',NULL,'2403.00001v1','Sea study 1','Buoy depth shore sail inlet ferry ferry inlet chart current keel crew crew lagoon cliff channel beacon harbour keel marsh marsh chart harbour strait delta depth hull marsh cove gauge rope current.','latex','c7717e2fc8a79aa2625c3ef5ee12a903','[{"name":"Ada Quill","affiliations":[]},{"name":"Bo Reed","affiliations":[]}]','[]','[]','','','',NULL,1);
INSERT INTO "versions" VALUES('2403.00002',NULL,0,1,NULL,'2024-03-31 00:00:00.000000',NULL,'2403.00002v1','Sea study 2','Buoy pier beacon pier inlet channel ferry lagoon anchor inlet estuary mast estuary current inlet crew island strait keel island sail cove rope inlet current harbour depth shoal channel gauge mast rope.','latex','9804ca12c60c98d144c87752e3f0dafa','[{"name":"Ada Quill","affiliations":[]},{"name":"Bo Reed","affiliations":[]}]','[]','[]','','','',NULL,1);
INSERT INTO "versions" VALUES('2403.00003',NULL,0,1,NULL,'2024-03-31 00:00:00.000000',NULL,'2403.00003v1','Sea study 3','Lagoon rope hull chart inlet ferry crew chart sail keel marsh sail crew rope buoy pier delta marsh gauge sail shore rope harbour mast ferry inlet estuary keel estuary shoal sail island.','latex','26cebc4e19198507b920c5cea8b622c0','[{"name":"Ada Quill","affiliations":[]},{"name":"Bo Reed","affiliations":[]}]','[]','[]','','','',NULL,1);
INSERT INTO "versions" VALUES('2403.00004',NULL,0,1,NULL,'2024-03-31 00:00:00.000000',NULL,'2403.00004v1','Sea study 4','Mast beacon crew rope shoal shoal sail current cliff harbour buoy shoal shore keel shore harbour sail mast chart shoal cove lagoon cliff strait depth pier shoal shoal inlet delta hull pier.','latex','32687b869a3aee7ffff8ecf2907069ad','[{"name":"Ada Quill","affiliations":[]},{"name":"Bo Reed","affiliations":[]}]','[]','[]','','','',NULL,1);
INSERT INTO "versions" VALUES('2403.00005',NULL,0,1,NULL,'2024-03-31 00:00:00.000000',NULL,'2403.00005v1','Sea study 5','Depth strait pier mast pier anchor mast harbour anchor island depth hull channel rope beacon strait harbour shore beacon keel marsh current island gauge harbour crew hull delta island harbour pier chart.','latex','1611db695b03290eea8966f514d0b062','[{"name":"Ada Quill","affiliations":[]},{"name":"Bo Reed","affiliations":[]}]','[]','[]','','','',NULL,1);
INSERT INTO "versions" VALUES('2403.00006',NULL,0,1,NULL,'2024-03-31 00:00:00.000000',NULL,'2403.00006v1','Sea study 6','Island ferry cove harbour channel channel chart sail pier rope crew channel marsh keel beacon pier shoal keel delta current sail inlet ferry keel mast chart pier delta lagoon crew cliff current.','latex','4e44a5905a30384d4c74adcf955045cc','[{"name":"Ada Quill","affiliations":[]},{"name":"Bo Reed","affiliations":[]}]','[]','[]','','','',NULL,1);
INSERT INTO "versions" VALUES('2403.00007',NULL,0,1,NULL,'2024-03-31 00:00:00.000000',NULL,'2403.00007v1','Sea study 7','Mast inlet hull rope island shore depth gauge cove shore inlet marsh buoy beacon marsh crew current shoal hull harbour estuary cliff cove current sail keel shoal rope harbour shoal inlet keel.','latex','07e7bff822565e3b80c5740c6d3019a7','[{"name":"Ada Quill","affiliations":[]},{"name":"Bo Reed","affiliations":[]}]','[]','[]','','','',NULL,1);
INSERT INTO "versions" VALUES(NULL,'S0',0,1,NULL,NULL,NULL,'S0/v1','Submission 0','We give a rigorous proof of the main theorem. Marsh strait marsh delta gauge harbour estuary marsh.','','','[]','[]','[]','','','',NULL,0);
INSERT INTO "versions" VALUES(NULL,'S1',0,1,NULL,NULL,NULL,'S1/v1','Submission 1','We give only some vague, hasty guesses. Rope ferry anchor cove lagoon harbour harbour estuary.','','','[]','[]','[]','','','',NULL,0);
INSERT INTO "versions" VALUES(NULL,'S2',0,1,NULL,NULL,NULL,'S2/v1','Submission 2','We give a rigorous proof of the main theorem. Hull keel island crew estuary cliff delta marsh.','','','[]','[]','[]','','','',NULL,0);
INSERT INTO "versions" VALUES(NULL,'S3',0,1,NULL,NULL,NULL,'S3/v1','Submission 3','We give only some vague, hasty guesses. Inlet mast chart harbour channel buoy sail hull.','','','[]','[]','[]','','','',NULL,0);
INSERT INTO "versions" VALUES(NULL,'S4',0,1,NULL,NULL,NULL,'S4/v1','Submission 4','We give a rigorous proof of the main theorem. Beacon lagoon keel inlet keel hull marsh ferry.','','','[]','[]','[]','','','',NULL,0);
INSERT INTO "versions" VALUES(NULL,'S5',0,1,NULL,NULL,NULL,'S5/v1','Submission 5','We give only some vague, hasty guesses. Island shore sail shoal ferry estuary strait cliff.','','','[]','[]','[]','','','',NULL,0);
INSERT INTO "versions" VALUES(NULL,'S6',0,1,NULL,NULL,NULL,'S6/v1','Submission 6','We give a rigorous proof of the main theorem. Marsh delta island beacon crew buoy cove gauge.','','','[]','[]','[]','','','',NULL,0);
INSERT INTO "versions" VALUES(NULL,'S7',0,1,NULL,NULL,NULL,'S7/v1','Submission 7','We give only some vague, hasty guesses. Chart inlet delta lagoon cliff buoy marsh rope.','','','[]','[]','[]','','','',NULL,0);
INSERT INTO "versions" VALUES(NULL,'S8',0,1,NULL,NULL,NULL,'S8/v1','Submission 8','We give a rigorous proof of the main theorem. Estuary cliff cliff channel crew cliff hull delta.','','','[]','[]','[]','','','',NULL,0);
INSERT INTO "versions" VALUES(NULL,'S9',0,1,NULL,NULL,NULL,'S9/v1','Submission 9','We give only some vague, hasty guesses. Beacon harbour keel gauge ferry current island depth.','','','[]','[]','[]','','','',NULL,0);
INSERT INTO "versions" VALUES(NULL,'S10',0,1,NULL,NULL,NULL,'S10/v1','Submission 10','We give a rigorous proof of the main theorem. Cliff keel anchor gauge beacon ferry buoy crew.','','','[]','[]','[]','','','',NULL,0);
INSERT INTO "versions" VALUES(NULL,'S11',0,1,NULL,NULL,NULL,'S11/v1','Submission 11','We give only some vague, hasty guesses. Inlet sail harbour ferry inlet shore channel current.','','','[]','[]','[]','','','',NULL,0);
INSERT INTO "versions" VALUES(NULL,'S12',0,1,NULL,NULL,NULL,'S12/v1','Submission 12','We give a rigorous proof of the main theorem. Mast depth lagoon pier crew delta marsh chart.','','','[]','[]','[]','','','',NULL,0);
INSERT INTO "versions" VALUES(NULL,'S13',0,1,NULL,NULL,NULL,'S13/v1','Submission 13','We give only some vague, hasty guesses. Mast shore inlet depth harbour mast harbour keel.','','','[]','[]','[]','','','',NULL,0);
INSERT INTO "versions" VALUES(NULL,'S14',0,1,NULL,NULL,NULL,'S14/v1','Submission 14','We give a rigorous proof of the main theorem. Depth chart island delta harbour estuary harbour depth.','','','[]','[]','[]','','','',NULL,0);
INSERT INTO "versions" VALUES(NULL,'S15',0,1,NULL,NULL,NULL,'S15/v1','Submission 15','We give only some vague, hasty guesses. Anchor hull shoal cove crew current gauge depth.','','','[]','[]','[]','','','',NULL,0);
INSERT INTO "versions" VALUES(NULL,'S16',0,1,NULL,NULL,NULL,'S16/v1','Submission 16','We give a rigorous proof of the main theorem. Strait buoy hull sail ferry mast depth beacon.','','','[]','[]','[]','','','',NULL,0);
INSERT INTO "versions" VALUES(NULL,'S17',0,1,NULL,NULL,NULL,'S17/v1','Submission 17','We give only some vague, hasty guesses. Shore sail anchor hull estuary pier chart chart.','','','[]','[]','[]','','','',NULL,0);
CREATE TABLE web_secrets (
	reader_id INTEGER NOT NULL, 
	hash TEXT NOT NULL, 
	made_at DATETIME NOT NULL, 
	CONSTRAINT pk_web_secrets PRIMARY KEY (reader_id), 
	CONSTRAINT uq_web_secrets_hash UNIQUE (hash), 
	CONSTRAINT fk_web_secrets_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id)
);
CREATE TABLE works (
	id TEXT NOT NULL, 
	placeholder BOOLEAN NOT NULL, 
	title TEXT NOT NULL, 
	authors TEXT NOT NULL, 
	year BIGINT, 
	arxiv_id TEXT NOT NULL, 
	doi TEXT NOT NULL, 
	paper_id TEXT, 
	time DATETIME, 
	text TEXT NOT NULL, 
	described DATETIME, 
	arxiv_id_given DATETIME, 
	doi_given DATETIME, 
	imported TEXT, 
	CONSTRAINT pk_works PRIMARY KEY (id), 
	CONSTRAINT fk_works_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE SET NULL
);
INSERT INTO "works" VALUES('lee-what-floe-is-8596',0,'What a floe is made of','["Ann Lee"]',2020,'','',NULL,'2024-03-31 00:00:00.000000','','2024-03-31 00:00:00.000000',NULL,NULL,NULL);
INSERT INTO "works" VALUES('lee-what-silt-is-abfb',0,'What a silt is made of','["Ann Lee"]',2020,'','',NULL,'2024-03-31 00:00:00.000000','','2024-03-31 00:00:00.000000',NULL,NULL,NULL);
INSERT INTO "works" VALUES('lee-what-foam-is-db37',0,'What a foam is made of','["Ann Lee"]',2020,'','',NULL,'2024-03-31 00:00:00.000000','','2024-03-31 00:00:00.000000',NULL,NULL,NULL);
INSERT INTO "works" VALUES('lee-what-tide-is-c6cb',0,'What a tide is made of','["Ann Lee"]',2020,'','',NULL,'2024-03-31 00:00:00.000000','','2024-03-31 00:00:00.000000',NULL,NULL,NULL);
INSERT INTO "works" VALUES('lee-what-kelp-is-fddd',0,'What a kelp is made of','["Ann Lee"]',2020,'','',NULL,'2024-03-31 00:00:00.000000','','2024-03-31 00:00:00.000000',NULL,NULL,NULL);
INSERT INTO "works" VALUES('lee-what-dune-is-4ef4',0,'What a dune is made of','["Ann Lee"]',2020,'','',NULL,'2024-03-31 00:00:00.000000','','2024-03-31 00:00:00.000000',NULL,NULL,NULL);
INSERT INTO "works" VALUES('lee-what-reef-is-767e',0,'What a reef is made of','["Ann Lee"]',2020,'','',NULL,'2024-03-31 00:00:00.000000','','2024-03-31 00:00:00.000000',NULL,NULL,NULL);
INSERT INTO "works" VALUES('lee-what-gale-is-c697',0,'What a gale is made of','["Ann Lee"]',2020,'','',NULL,'2024-03-31 00:00:00.000000','','2024-03-31 00:00:00.000000',NULL,NULL,NULL);
CREATE TABLE zotero_items (
	reader_id INTEGER NOT NULL, 
	"key" TEXT NOT NULL, 
	version BIGINT NOT NULL, 
	stamp TEXT NOT NULL, 
	paper_id TEXT, 
	title TEXT NOT NULL, 
	pdf_of TEXT NOT NULL, 
	added DATE, 
	collections TEXT NOT NULL, 
	is_trashed BOOLEAN NOT NULL, 
	is_new BOOLEAN NOT NULL, 
	CONSTRAINT pk_zotero_items PRIMARY KEY (reader_id, "key"), 
	CONSTRAINT fk_zotero_items_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id), 
	CONSTRAINT fk_zotero_items_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id)
);
CREATE TABLE zotero_links (
	reader_id INTEGER NOT NULL, 
	body JSON NOT NULL, 
	secret_key TEXT NOT NULL, 
	CONSTRAINT pk_zotero_links PRIMARY KEY (reader_id), 
	CONSTRAINT fk_zotero_links_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id)
);
CREATE TABLE zotero_writes (
	reader_id INTEGER NOT NULL, 
	paper_id TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	version BIGINT NOT NULL, 
	CONSTRAINT pk_zotero_writes PRIMARY KEY (reader_id, paper_id), 
	CONSTRAINT fk_zotero_writes_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id), 
	CONSTRAINT fk_zotero_writes_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id)
);
CREATE INDEX ix_paper_aliases_paper_id ON paper_aliases (paper_id);
CREATE INDEX ix_listings_day_arrival ON listings (day, arrival);
CREATE INDEX ix_events_reader_id_day ON events (reader_id, day);
CREATE INDEX ix_paper_titles_key ON paper_titles ("key");
CREATE INDEX ix_submissions_arxiv_id ON submissions (arxiv_id);
CREATE INDEX ix_submissions_venue ON submissions (venue);
CREATE INDEX ix_submissions_paper_id ON submissions (paper_id);
CREATE INDEX ix_versions_submission_id ON versions (submission_id);
CREATE INDEX ix_versions_paper_id ON versions (paper_id);
CREATE INDEX ix_sections_version_id ON sections (version_id);
CREATE INDEX ix_sections_parent_id ON sections (parent_id);
CREATE INDEX ix_paragraphs_version_id ON paragraphs (version_id);
CREATE INDEX ix_paragraphs_section_id ON paragraphs (section_id);
CREATE INDEX ix_figures_version_id ON figures (version_id);
CREATE INDEX ix_figures_section_id ON figures (section_id);
CREATE INDEX ix_tables_section_id ON tables (section_id);
CREATE INDEX ix_tables_version_id ON tables (version_id);
CREATE INDEX ix_citations_version_id ON citations (version_id);
CREATE INDEX ix_citations_doi ON citations (doi);
CREATE INDEX ix_citations_arxiv_id ON citations (arxiv_id);
CREATE INDEX ix_citations_paper_id ON citations (paper_id);
CREATE INDEX ix_citations_title_key ON citations (title_key);
CREATE INDEX ix_reviews_submission_id ON reviews (submission_id);
CREATE INDEX ix_reviews_parent_id ON reviews (parent_id);
CREATE INDEX ix_revisions_before_id ON revisions (before_id);
CREATE INDEX ix_revisions_submission_id ON revisions (submission_id);
CREATE INDEX ix_revisions_after_id ON revisions (after_id);
CREATE INDEX ix_changes_after_id ON changes (after_id);
CREATE INDEX ix_changes_before_id ON changes (before_id);
CREATE INDEX ix_changes_revision_id ON changes (revision_id);
CREATE INDEX ix_version_authors_author_id ON version_authors (author_id);
CREATE INDEX ix_version_categories_category_id ON version_categories (category_id);
CREATE INDEX ix_paragraph_citations_citation_id ON paragraph_citations (citation_id);
CREATE INDEX ix_paragraph_figures_figure_id ON paragraph_figures (figure_id);
CREATE INDEX ix_paragraph_tables_table_id ON paragraph_tables (table_id);
CREATE INDEX ix_paragraph_references_section_id ON paragraph_references (section_id);
CREATE INDEX ix_submission_authors_author_id ON submission_authors (author_id);
CREATE INDEX ix_revision_reviews_review_id ON revision_reviews (review_id);
CREATE INDEX ix_jobs_version_id ON jobs (version_id);
CREATE INDEX ix_jobs_state ON jobs (state);
CREATE INDEX ix_deliveries_reader_id_at ON deliveries (reader_id, at);
CREATE INDEX ix_daily_runs_reader_id ON daily_runs (reader_id);
CREATE INDEX ix_attention_paper_id ON attention (paper_id);
CREATE INDEX ix_shown_paper_id ON shown (paper_id);
CREATE INDEX ix_reports_paper_id ON reports (paper_id);
CREATE INDEX ix_marks_paper_id ON marks (paper_id);
CREATE INDEX ix_catalogued_works_paper_id ON catalogued_works (paper_id);
CREATE INDEX ix_citing_papers_paper_id ON citing_papers (paper_id);
CREATE INDEX ix_holdings_paper_id ON holdings (paper_id);
CREATE INDEX ix_zotero_items_paper_id ON zotero_items (paper_id);
CREATE INDEX ix_zotero_writes_paper_id ON zotero_writes (paper_id);
CREATE INDEX ix_shares_paper_id ON shares (paper_id);
CREATE INDEX ix_works_arxiv_id ON works (arxiv_id);
CREATE INDEX ix_works_paper_id ON works (paper_id);
CREATE INDEX ix_works_doi ON works (doi);
CREATE INDEX ix_citations_work_id ON citations (work_id);
CREATE INDEX ix_spelt_citation_id ON spelt (citation_id);
CREATE INDEX ix_spelt_spelling_id_time_citation_id ON spelt (spelling_id, time, citation_id);
CREATE INDEX ix_spellings_doi ON spellings (doi);
CREATE INDEX ix_spellings_work_id ON spellings (work_id);
CREATE INDEX ix_spellings_by_ending ON spellings (by_ending);
CREATE INDEX ix_spellings_paper_id ON spellings (paper_id);
CREATE INDEX ix_spellings_by_title ON spellings (by_title);
CREATE INDEX ix_spellings_arxiv_id ON spellings (arxiv_id);
CREATE INDEX ix_spellings_by_place ON spellings (by_place);
CREATE INDEX ix_spellings_by_opening ON spellings (by_opening);
CREATE INDEX ix_former_works_work_id ON former_works (work_id);
CREATE INDEX ix_figure_citations_citation_id ON figure_citations (citation_id);
CREATE INDEX ix_table_citations_citation_id ON table_citations (citation_id);
CREATE INDEX ix_author_keys_key ON author_keys ("key");
CREATE INDEX ix_author_keys_waiting_key ON author_keys (waiting, "key");
CREATE INDEX ix_former_authors_author_id ON former_authors (author_id);
DELETE FROM "sqlite_sequence";
COMMIT;
