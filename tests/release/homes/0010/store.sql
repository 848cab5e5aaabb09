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
INSERT INTO "author_keys" VALUES('2401.00001/boreed1','b reed',0);
INSERT INTO "author_keys" VALUES('~Ada_Quill1','a quill',0);
INSERT INTO "author_keys" VALUES('pt-9c2714273420/adaquill1','a quill',0);
INSERT INTO "author_keys" VALUES('pt-9c2714273420/boreed1','b reed',0);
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
INSERT INTO "authors" VALUES(0,NULL,'2401.00001/boreed1','Bo Reed','byline','','','','','',NULL,NULL);
INSERT INTO "authors" VALUES(0,NULL,'~Ada_Quill1','Ada Quill','openreview','','','','','ICLR.cc/2025/Conference',NULL,'2024-10-20 00:00:00.000000');
INSERT INTO "authors" VALUES(0,NULL,'pt-9c2714273420/adaquill1','Ada Quill','byline','','','','','',NULL,NULL);
INSERT INTO "authors" VALUES(0,NULL,'pt-9c2714273420/boreed1','Bo Reed','byline','','','','','',NULL,NULL);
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
INSERT INTO "changes" VALUES('2401.00001v2','2401.00001v1/p0',NULL,0,0,0.0,'2401.00001v2/d0.0','removed',NULL);
INSERT INTO "changes" VALUES('2401.00001v2',NULL,'2401.00001v2/p0',0,1,0.0,'2401.00001v2/d1.0','added',NULL);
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
INSERT INTO "channels" VALUES(1,2,'feed','feed','/papers/feed.xml','feed:/papers/feed.xml',0);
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
INSERT INTO "citations" VALUES('2401.00001v1',NULL,0,0,2020,'2401.00001v1/c0','moon','Lunar forces','','["Ann Lee"]','','2001.00010','','lunarforces','Ann Lee. Lunar forces. arXiv:2001.00010, 2020.','["Introduction"]','[1]',NULL,'lee-lunar-forces-cf4e');
INSERT INTO "citations" VALUES('2401.00001v1',NULL,0,1,2021,'2401.00001v1/c1','wind','Wind surges in narrow northern estuaries','','["Cy Fenn"]','','','','windsurgesinnarrownorthernestuaries','Cy Fenn. Wind surges in narrow northern estuaries. 2021.','["Method"]','[2]',NULL,'fenn-wind-surges-narrow-759d');
INSERT INTO "citations" VALUES('2401.00001v1',NULL,0,2,2019,'2401.00001v1/c2','silt','Silt and its slow travels','','["Di Marsh"]','','','10.5555/silt.1','siltanditsslowtravels','Di Marsh. Silt and its slow travels. doi:10.5555/silt.1, 2019.','["Method"]','[2]',NULL,'marsh-silt-its-slow-e2f9');
INSERT INTO "citations" VALUES('2401.00001v2',NULL,0,0,2020,'2401.00001v2/c0','moon','Lunar forces','','["Ann Lee"]','','2001.00010','','lunarforces','Ann Lee. Lunar forces. arXiv:2001.00010, 2020.','["Introduction"]','[1]',NULL,'lee-lunar-forces-cf4e');
INSERT INTO "citations" VALUES('2401.00001v2',NULL,0,1,2021,'2401.00001v2/c1','wind','Wind surges in narrow northern estuaries','','["Cy Fenn"]','','','','windsurgesinnarrownorthernestuaries','Cy Fenn. Wind surges in narrow northern estuaries. 2021.','["Method"]','[2]',NULL,'fenn-wind-surges-narrow-759d');
INSERT INTO "citations" VALUES('2401.00001v2',NULL,0,2,2019,'2401.00001v2/c2','silt','Silt and its slow travels','','["Di Marsh"]','','','10.5555/silt.1','siltanditsslowtravels','Di Marsh. Silt and its slow travels. doi:10.5555/silt.1, 2019.','["Method"]','[2]',NULL,'marsh-silt-its-slow-e2f9');
INSERT INTO "citations" VALUES('pt-9c2714273420',NULL,0,0,2020,'pt-9c2714273420/c0','moon','Lunar forces','','["Ann Lee"]','','2001.00010','','lunarforces','Ann Lee. Lunar forces. arXiv:2001.00010, 2020.','["Introduction"]','[1]',NULL,'lee-lunar-forces-cf4e');
INSERT INTO "citations" VALUES('pt-9c2714273420',NULL,0,1,2021,'pt-9c2714273420/c1','wind','Wind surges in narrow northern estuaries','','["Cy Fenn"]','','','','windsurgesinnarrownorthernestuaries','Cy Fenn. Wind surges in narrow northern estuaries. 2021.','["Method"]','[2]',NULL,'fenn-wind-surges-narrow-759d');
INSERT INTO "citations" VALUES('pt-9c2714273420',NULL,0,2,2019,'pt-9c2714273420/c2','silt','Silt and its slow travels','','["Di Marsh"]','','','10.5555/silt.1','siltanditsslowtravels','Di Marsh. Silt and its slow travels. doi:10.5555/silt.1, 2019.','["Method"]','[2]',NULL,'marsh-silt-its-slow-e2f9');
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
INSERT INTO "consents" VALUES(2,'reachable',1,'2026-03-04 09:00:00.000000');
INSERT INTO "consents" VALUES(2,'picks',1,'2026-03-04 09:00:00.000000');
INSERT INTO "consents" VALUES(1,'reachable',1,'2026-03-04 09:00:00.000000');
INSERT INTO "consents" VALUES(1,'picks',1,'2026-03-04 09:00:00.000000');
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
INSERT INTO "daily_runs" VALUES(1,2,'2026-03-04 09:00:00.000000',1,2,'[]','2026-03-04 09:00:00.000000','2026-03-04');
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
INSERT INTO "deliveries" VALUES(1,1,2,'sent',5,'','2026-03-04 09:00:00.000000','2026-03-04 09:00:00.000000');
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
INSERT INTO "digests" VALUES(2,'2026-03-02','2026-03-02',18,'2026-03-04 09:00:00.000000','{"date": "2026-03-02", "first_date": "2026-03-02", "considered": 6, "entries": [{"paper": {"id": "2603.00003", "title": "The minadupo midodona lattice of a surface code", "abstract": "A surface code and its lattice, decoder, stabilizer, syndrom", "authors": ["Author Gotipadu", "Author Bakebibo"], "categories": ["quant-ph"], "date": "2026-03-02", "source": "arxiv", "version": null, "doi": "", "url": "https://arxiv.org/abs/2603.00003", "pdf_url": "https://arxiv.org/pdf/2603.00003", "comment": "", "venue": "", "institutions": []}, "rank": 1, "tier": "high_relevant", "score": 1.0637, "parts": {"match": 1.0637, "prior": 0.0, "dynamic": 0.0, "must_read": 0.0}, "why": "Fits \u201csurface codes\u201d, which it mentions.", "finding": "A surface code and its lattice, decoder, stabilizer, syndrom", "direction": "surface codes", "phrases": ["surface code"], "exploring": false, "group": "", "reviewing": null}, {"paper": {"id": "2603.00000", "title": "The ronipite reledulu threshold of a surface code", "abstract": "A surface code and its threshold, lattice, decoder, syndrome", "authors": ["Author Luketoti", "Author Pomamudo"], "categories": ["quant-ph"], "date": "2026-03-02", "source": "arxiv", "version": null, "doi": "", "url": "https://arxiv.org/abs/2603.00000", "pdf_url": "https://arxiv.org/pdf/2603.00000", "comment": "", "venue": "", "institutions": []}, "rank": 2, "tier": "high_relevant", "score": 1.0467, "parts": {"match": 1.0467, "prior": 0.0, "dynamic": 0.0, "must_read": 0.0}, "why": "Fits \u201csurface codes\u201d, which it mentions.", "finding": "A surface code and its threshold, lattice, decoder, syndrome", "direction": "surface codes", "phrases": ["surface code"], "exploring": false, "group": "", "reviewing": null}], "model": "", "arm": null, "fetch_failed": false, "lapsed": [], "citing": [], "after": null}','{"profile": {"about": "surface codes, but not auction design", "directions": [{"key": "surface codes", "name": "surface codes", "weight": 0.7, "full_weight": 0.7, "statement": "surface codes", "origins": ["your description"], "phrases": [], "categories": [], "picks": [], "since": "0001-01-01", "family": "", "until": null, "usual_weight": 0.0}], "candidates": [], "dismissed": [], "uncredited": [], "topics": {}, "authors": {}, "institutions": {}, "must_read": [], "preferences": {"methods": {}, "applications": {}, "paper_types": {}}, "muted": {"auction design": 1.0}, "report": {"length": "standard", "focus": "balanced", "evidence": "standard"}, "digest_size": null, "signals": [], "drift": {"state": "stable", "score": 0.0, "anchor": "", "days_in_state": 0, "evidence": [], "history": []}, "categories": ["quant-ph"], "categories_chosen": false, "feeds": [], "subscriptions": [], "skipped": [], "rejected": [], "active_days": []}, "pool": ["2603.00000", "2603.00003", "2603.00006", "2603.00009", "2603.00012", "2603.00015"], "background": [], "size": 4, "explore": 2, "facts": {}, "upvotes": {}, "cut": true, "days": 1}',0);
INSERT INTO "digests" VALUES(2,'2026-03-03','2026-03-03',18,'2026-03-04 09:00:00.000000','{"date": "2026-03-03", "first_date": "2026-03-03", "considered": 6, "entries": [{"paper": {"id": "2603.01003", "title": "The bitipomo damupale lattice of a surface code", "abstract": "A surface code and its lattice, stabilizer, decoder, thresho", "authors": ["Author Rebelapo", "Author Rirorobo"], "categories": ["quant-ph"], "date": "2026-03-03", "source": "arxiv", "version": null, "doi": "", "url": "https://arxiv.org/abs/2603.01003", "pdf_url": "https://arxiv.org/pdf/2603.01003", "comment": "", "venue": "", "institutions": []}, "rank": 1, "tier": "high_relevant", "score": 1.1569, "parts": {"match": 1.1569, "prior": 0.0, "dynamic": 0.0, "must_read": 0.0}, "why": "Fits \u201csurface codes\u201d, which it mentions. Close to your pick \u201cThe minadupo midodona lattice of a surface code\u201d.", "finding": "A surface code and its lattice, stabilizer, decoder, thresho", "direction": "surface codes", "phrases": ["surface code"], "exploring": false, "group": "", "reviewing": null}, {"paper": {"id": "2603.01009", "title": "The kupenomu kodinebu telescope of a fast radio burst", "abstract": "A fast radio burst and its telescope, pulse, plasma, magneta", "authors": ["Author Rininipe", "Author Ponadeke"], "categories": ["astro-ph.HE"], "date": "2026-03-03", "source": "arxiv", "version": null, "doi": "", "url": "https://arxiv.org/abs/2603.01009", "pdf_url": "https://arxiv.org/pdf/2603.01009", "comment": "", "venue": "", "institutions": []}, "rank": 2, "tier": "high_relevant", "score": 0.9324, "parts": {"match": 0.9324, "prior": 0.0, "dynamic": 0.0, "must_read": 0.0}, "why": "Fits \u201cfast radio bursts\u201d, which it mentions.", "finding": "A fast radio burst and its telescope, pulse, plasma, magneta", "direction": "fast radio bursts", "phrases": ["fast radio bursts"], "exploring": false, "group": "", "reviewing": null}, {"paper": {"id": "2603.01006", "title": "The pagugani tikukemi magnetar of a fast radio burst", "abstract": "A fast radio burst and its magnetar, telescope, plasma, host", "authors": ["Author Kokopoge", "Author Kiputoko"], "categories": ["astro-ph.HE"], "date": "2026-03-03", "source": "arxiv", "version": null, "doi": "", "url": "https://arxiv.org/abs/2603.01006", "pdf_url": "https://arxiv.org/pdf/2603.01006", "comment": "", "venue": "", "institutions": []}, "rank": 3, "tier": "high_relevant", "score": 0.8437, "parts": {"match": 0.9298, "prior": 0.0, "dynamic": -0.0861, "must_read": 0.0}, "why": "Fits \u201cfast radio bursts\u201d, which it mentions.", "finding": "A fast radio burst and its magnetar, telescope, plasma, host", "direction": "fast radio bursts", "phrases": ["fast radio bursts"], "exploring": false, "group": "", "reviewing": null}, {"paper": {"id": "2603.01000", "title": "The doponedo bonubole syndrome of a surface code", "abstract": "A surface code and its syndrome, qubit, decoder, lattice, ta", "authors": ["Author Tipirubo", "Author Rerukobo"], "categories": ["quant-ph"], "date": "2026-03-03", "source": "arxiv", "version": null, "doi": "", "url": "https://arxiv.org/abs/2603.01000", "pdf_url": "https://arxiv.org/pdf/2603.01000", "comment": "", "venue": "", "institutions": []}, "rank": 4, "tier": "high_relevant", "score": 0.8172, "parts": {"match": 0.8972, "prior": 0.0, "dynamic": -0.08, "must_read": 0.0}, "why": "Fits \u201csurface codes\u201d, which it mentions. Close to your pick \u201cThe minadupo midodona lattice of a surface code\u201d.", "finding": "A surface code and its syndrome, qubit, decoder, lattice, ta", "direction": "surface codes", "phrases": ["surface code"], "exploring": false, "group": "", "reviewing": null}], "model": "", "arm": null, "fetch_failed": false, "lapsed": [], "citing": [], "after": null}','{"profile": {"about": "surface codes, but not auction design", "directions": [{"key": "surface codes", "name": "surface codes", "weight": 0.73, "full_weight": 0.73, "statement": "surface codes", "origins": ["your description"], "phrases": ["surface code"], "categories": ["quant-ph"], "picks": [{"paper": "2603.00003", "kind": "selected", "day": "2026-03-02", "loose": false}], "since": "0001-01-01", "family": "surface codes", "until": null, "usual_weight": 0.0}, {"key": "fast radio bursts", "name": "fast radio bursts", "weight": 0.7, "full_weight": 0.7, "statement": "fast radio bursts", "origins": ["your edit"], "phrases": [], "categories": [], "picks": [], "since": "2026-03-02", "family": "", "until": null, "usual_weight": 0.0}], "candidates": [], "dismissed": [], "uncredited": [], "topics": {}, "authors": {}, "institutions": {}, "must_read": [], "preferences": {"methods": {}, "applications": {}, "paper_types": {}}, "muted": {"auction design": 1.0}, "report": {"length": "standard", "focus": "balanced", "evidence": "standard"}, "digest_size": null, "signals": [], "drift": {"state": "stable", "score": 0.0, "anchor": "", "days_in_state": 1, "evidence": [], "history": []}, "categories": ["quant-ph", "astro-ph.HE"], "categories_chosen": false, "feeds": [], "subscriptions": [], "skipped": [], "rejected": [{"paper": "2603.00000", "day": "2026-03-02"}], "active_days": ["2026-03-02"]}, "pool": ["2603.01000", "2603.01003", "2603.01006", "2603.01009", "2603.01012", "2603.01015"], "background": ["2603.00009", "2603.00015", "2603.00000", "2603.00012", "2603.00006", "2603.00003"], "size": 4, "explore": 2, "facts": {}, "upvotes": {}, "cut": true, "days": 1}',0);
INSERT INTO "digests" VALUES(2,'2026-03-04','2026-03-04',18,'2026-03-04 09:00:00.000000','{"date": "2026-03-04", "first_date": "2026-03-04", "considered": 6, "entries": [{"paper": {"id": "2603.02009", "title": "The tokurepi modukodo pulse of a fast radio burst", "abstract": "A fast radio burst and its pulse, plasma, telescope, host, t", "authors": ["Author Pidukume", "Author Migeruke"], "categories": ["astro-ph.HE"], "date": "2026-03-04", "source": "arxiv", "version": null, "doi": "", "url": "https://arxiv.org/abs/2603.02009", "pdf_url": "https://arxiv.org/pdf/2603.02009", "comment": "", "venue": "", "institutions": []}, "rank": 1, "tier": "high_relevant", "score": 1.3517, "parts": {"match": 1.3517, "prior": 0.0, "dynamic": 0.0, "must_read": 0.0}, "why": "Fits \u201cfast radio bursts\u201d, which it mentions. Close to your pick \u201cThe kupenomu kodinebu telescope of a fast radio burst\u201d.", "finding": "A fast radio burst and its pulse, plasma, telescope, host, t", "direction": "fast radio bursts", "phrases": ["fast radio bursts"], "exploring": false, "group": "", "reviewing": null}, {"paper": {"id": "2603.02003", "title": "The gokomugo patogora lattice of a surface code", "abstract": "A surface code and its lattice, qubit, stabilizer, decoder,", "authors": ["Author Lupamaro", "Author Tokipepu"], "categories": ["quant-ph"], "date": "2026-03-04", "source": "arxiv", "version": null, "doi": "", "url": "https://arxiv.org/abs/2603.02003", "pdf_url": "https://arxiv.org/pdf/2603.02003", "comment": "", "venue": "", "institutions": []}, "rank": 2, "tier": "high_relevant", "score": 1.2707, "parts": {"match": 1.2631, "prior": 0.0, "dynamic": 0.0076, "must_read": 0.0}, "why": "Fits \u201csurface codes\u201d, which it mentions. Close to your pick \u201cThe minadupo midodona lattice of a surface code\u201d.", "finding": "A surface code and its lattice, qubit, stabilizer, decoder,", "direction": "surface codes", "phrases": ["surface code"], "exploring": false, "group": "", "reviewing": null}, {"paper": {"id": "2603.02006", "title": "The nelinene nilarapi magnetar of a fast radio burst", "abstract": "A fast radio burst and its magnetar, dispersion, host, plasm", "authors": ["Author Lagitoku", "Author Telerida"], "categories": ["astro-ph.HE"], "date": "2026-03-04", "source": "arxiv", "version": null, "doi": "", "url": "https://arxiv.org/abs/2603.02006", "pdf_url": "https://arxiv.org/pdf/2603.02006", "comment": "", "venue": "", "institutions": []}, "rank": 3, "tier": "high_relevant", "score": 1.119, "parts": {"match": 1.2331, "prior": 0.0, "dynamic": -0.1141, "must_read": 0.0}, "why": "Fits \u201cfast radio bursts\u201d, which it mentions. Close to your pick \u201cThe kupenomu kodinebu telescope of a fast radio burst\u201d.", "finding": "A fast radio burst and its magnetar, dispersion, host, plasm", "direction": "fast radio bursts", "phrases": ["fast radio bursts"], "exploring": false, "group": "", "reviewing": null}, {"paper": {"id": "2603.02000", "title": "The gilukubu gonumupu decoder of a surface code", "abstract": "A surface code and its decoder, lattice, qubit, syndrome, la", "authors": ["Author Lukarele", "Author Kanabime"], "categories": ["quant-ph"], "date": "2026-03-04", "source": "arxiv", "version": null, "doi": "", "url": "https://arxiv.org/abs/2603.02000", "pdf_url": "https://arxiv.org/pdf/2603.02000", "comment": "", "venue": "", "institutions": []}, "rank": 4, "tier": "high_relevant", "score": 0.9572, "parts": {"match": 1.0434, "prior": 0.0, "dynamic": -0.0862, "must_read": 0.0}, "why": "Fits \u201csurface codes\u201d, which it mentions. Close to your pick \u201cThe minadupo midodona lattice of a surface code\u201d.", "finding": "A surface code and its decoder, lattice, qubit, syndrome, la", "direction": "surface codes", "phrases": ["surface code"], "exploring": false, "group": "", "reviewing": null}], "model": "", "arm": null, "fetch_failed": false, "lapsed": [], "citing": [], "after": null}','{"profile": {"about": "surface codes, but not auction design", "directions": [{"key": "surface codes", "name": "surface codes", "weight": 0.76, "full_weight": 0.76, "statement": "surface codes", "origins": ["your description"], "phrases": ["surface code"], "categories": ["quant-ph"], "picks": [{"paper": "2603.00003", "kind": "selected", "day": "2026-03-02", "loose": false}, {"paper": "2603.01003", "kind": "selected", "day": "2026-03-03", "loose": false}], "since": "0001-01-01", "family": "surface codes", "until": null, "usual_weight": 0.0}, {"key": "fast radio bursts", "name": "fast radio bursts", "weight": 0.73, "full_weight": 0.73, "statement": "fast radio bursts", "origins": ["your edit"], "phrases": ["fast radio bursts"], "categories": ["astro-ph.HE"], "picks": [{"paper": "2603.01009", "kind": "selected", "day": "2026-03-03", "loose": false}], "since": "2026-03-02", "family": "", "until": null, "usual_weight": 0.0}], "candidates": [], "dismissed": [], "uncredited": [], "topics": {}, "authors": {}, "institutions": {}, "must_read": [], "preferences": {"methods": {}, "applications": {}, "paper_types": {}}, "muted": {"auction design": 1.0}, "report": {"length": "short", "focus": "balanced", "evidence": "standard"}, "digest_size": null, "signals": [{"topic": "surface code", "kind": "strong", "count": 2, "strength": 0.38}], "drift": {"state": "stable", "score": 0.167, "anchor": "", "days_in_state": 2, "evidence": [], "history": []}, "categories": ["quant-ph", "astro-ph.HE"], "categories_chosen": false, "feeds": [], "subscriptions": [], "skipped": [{"paper": "2603.01006", "day": "2026-03-03"}, {"paper": "2603.01000", "day": "2026-03-03"}], "rejected": [{"paper": "2603.00000", "day": "2026-03-02"}], "active_days": ["2026-03-02", "2026-03-03"]}, "pool": ["2603.02000", "2603.02003", "2603.02006", "2603.02009", "2603.02012", "2603.02015"], "background": ["2603.00009", "2603.00015", "2603.01006", "2603.01012", "2603.01003", "2603.00000", "2603.00012", "2603.00006", "2603.01015", "2603.01009", "2603.01000", "2603.00003"], "size": 4, "explore": 2, "facts": {}, "upvotes": {}, "cut": true, "days": 1}',0);
CREATE TABLE editions (
	number INTEGER NOT NULL, 
	token TEXT NOT NULL, 
	touched JSON, 
	CONSTRAINT pk_editions PRIMARY KEY (number)
);
INSERT INTO "editions" VALUES(1,'4eb5fd7549461541',NULL);
INSERT INTO "editions" VALUES(2,'1b34862e714fcb63','["2603.00000", "2603.00003", "2603.00006", "2603.00009", "2603.00012", "2603.00015"]');
INSERT INTO "editions" VALUES(3,'02d2514eb724e0cb','["2603.01000", "2603.01003", "2603.01006", "2603.01009", "2603.01012", "2603.01015"]');
INSERT INTO "editions" VALUES(4,'6ac7bc66113bea06','["2603.02000", "2603.02003", "2603.02006", "2603.02009", "2603.02012", "2603.02015"]');
INSERT INTO "editions" VALUES(5,'15bb5fe03aab4368','["2401.00001"]');
INSERT INTO "editions" VALUES(6,'c40bf132edab4067','["2401.00001"]');
INSERT INTO "editions" VALUES(7,'cab551f91f4bc01b',NULL);
INSERT INTO "editions" VALUES(8,'d1c7ac5102f91ba8','["F1"]');
INSERT INTO "editions" VALUES(9,'66a83e68c50844ed','["pt-9c2714273420"]');
INSERT INTO "editions" VALUES(10,'c712ccde12073b34','["pt-9c2714273420"]');
CREATE TABLE events (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	reader_id INTEGER NOT NULL, 
	day DATE NOT NULL, 
	at DATETIME NOT NULL, 
	body JSON NOT NULL, 
	CONSTRAINT fk_events_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id)
);
INSERT INTO "events" VALUES(1,1,'0001-01-01','2026-03-04 09:00:00.000000','{"kind": "start", "profile": {"about": "protein folding", "directions": [{"key": "protein folding", "name": "protein folding", "weight": 0.7, "full_weight": 0.7, "statement": "protein folding", "origins": ["your description"], "phrases": [], "categories": [], "picks": [], "since": "0001-01-01", "family": "", "until": null, "usual_weight": 0.0}], "candidates": [], "dismissed": [], "uncredited": [], "topics": {}, "authors": {}, "institutions": {}, "must_read": [], "preferences": {"methods": {}, "applications": {}, "paper_types": {}}, "muted": {}, "report": {"length": "standard", "focus": "balanced", "evidence": "standard"}, "digest_size": null, "signals": [], "drift": {"state": "stable", "score": 0.0, "anchor": "", "days_in_state": 0, "evidence": [], "history": []}, "categories": ["q-bio.BM", "biorxiv:biophysics"], "categories_chosen": false, "feeds": [], "subscriptions": [{"kind": "europepmc", "code": "protein folding", "name": "protein folding"}], "skipped": [], "rejected": [], "active_days": []}}');
INSERT INTO "events" VALUES(2,2,'0001-01-01','2026-03-04 09:00:00.000000','{"kind": "start", "profile": {"about": "surface codes, but not auction design", "directions": [{"key": "surface codes", "name": "surface codes", "weight": 0.7, "full_weight": 0.7, "statement": "surface codes", "origins": ["your description"], "phrases": [], "categories": [], "picks": [], "since": "0001-01-01", "family": "", "until": null, "usual_weight": 0.0}], "candidates": [], "dismissed": [], "uncredited": [], "topics": {}, "authors": {}, "institutions": {}, "must_read": [], "preferences": {"methods": {}, "applications": {}, "paper_types": {}}, "muted": {"auction design": 1.0}, "report": {"length": "standard", "focus": "balanced", "evidence": "standard"}, "digest_size": null, "signals": [], "drift": {"state": "stable", "score": 0.0, "anchor": "", "days_in_state": 0, "evidence": [], "history": []}, "categories": ["quant-ph"], "categories_chosen": false, "feeds": [], "subscriptions": [], "skipped": [], "rejected": [], "active_days": []}}');
INSERT INTO "events" VALUES(3,2,'2026-03-02','2026-03-04 09:00:00.000000','{"kind": "feedback", "text": "1, not 2, more on fast radio bursts", "digest": "2026-03-02", "selected": ["2603.00003"], "rejected": ["2603.00000"], "cleared": [], "skipped": [], "known": [], "edits": [{"action": "set", "part": "direction", "value": "fast radio bursts", "weight": null, "detail": "fast radio bursts", "until": null}, {"action": "set", "part": "category", "value": "astro-ph.HE", "weight": null, "detail": "", "until": null}], "changes": ["Added the direction \u201cfast radio bursts\u201d", "Added the category \u201castro-ph.HE\u201d"]}');
INSERT INTO "events" VALUES(4,2,'2026-03-03','2026-03-04 09:00:00.000000','{"kind": "feedback", "text": "1 2, shorter", "digest": "2026-03-03", "selected": ["2603.01003", "2603.01009"], "rejected": [], "cleared": [], "skipped": ["2603.01006", "2603.01000"], "known": [], "edits": [{"action": "set", "part": "report", "value": "length", "weight": null, "detail": "short", "until": null}], "changes": ["Set the report''s length to short"]}');
INSERT INTO "events" VALUES(5,2,'2026-03-04','2026-03-04 09:00:00.000000','{"kind": "feedback", "text": "none", "digest": "2026-03-04", "selected": [], "rejected": [], "cleared": [], "skipped": ["2603.02009", "2603.02003", "2603.02006", "2603.02000"], "known": [], "edits": [], "changes": []}');
INSERT INTO "events" VALUES(6,2,'2026-03-04','2026-03-04 09:00:00.000000','{"kind": "undo", "event": 5}');
INSERT INTO "events" VALUES(7,2,'2026-03-04','2026-03-04 09:00:00.000000','{"kind": "survey", "digest": "2026-03-04", "answers": {"relevance": 4}}');
INSERT INTO "events" VALUES(8,2,'2026-03-04','2026-03-04 09:00:00.000000','{"kind": "feedback", "text": "", "digest": null, "selected": [], "rejected": [], "cleared": [], "skipped": [], "known": [], "edits": [{"action": "set", "part": "must-read", "value": "Ada Quill", "weight": null, "detail": "author", "until": null}], "changes": ["Always showing the author \u201cAda Quill\u201d"]}');
INSERT INTO "events" VALUES(9,2,'2026-03-04','2026-03-04 09:00:00.000000','{"kind": "reading", "paper": "2401.00001", "strong": true}');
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
INSERT INTO "figures" VALUES('2401.00001v1','2401.00001v1/s0',0,0,'2401.00001v1/f0','A gauge.','gauge','1','["gauge.png"]','[]','A gauge.','','',NULL);
INSERT INTO "figures" VALUES('2401.00001v2','2401.00001v2/s0',0,0,'2401.00001v2/f0','A gauge.','gauge','1','["gauge.png"]','[]','A gauge.','','',NULL);
INSERT INTO "figures" VALUES('pt-9c2714273420','pt-9c2714273420/s0',0,0,'pt-9c2714273420/f0','A gauge.','gauge','1','["gauge.png"]','[]','A gauge.','','',NULL);
CREATE TABLE former_authors (
	id TEXT NOT NULL, 
	author_id TEXT NOT NULL, 
	CONSTRAINT pk_former_authors PRIMARY KEY (id), 
	CONSTRAINT fk_former_authors_author_id FOREIGN KEY(author_id) REFERENCES authors (id) ON DELETE CASCADE
);
INSERT INTO "former_authors" VALUES('2401.00001/adaquill1','~Ada_Quill1');
INSERT INTO "former_authors" VALUES('F1/a1','2401.00001/boreed1');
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
INSERT INTO "jobs" VALUES('2401.00001v1','2026-03-04 09:00:00.000000','/papers/2401.00001v1.gz','done','541 1798702149031259919');
INSERT INTO "jobs" VALUES('2401.00001v2','2026-03-04 09:00:00.000000','/papers/2401.00001v2.gz','done','528 1798702149031452600');
INSERT INTO "jobs" VALUES('pt-9c2714273420','2026-03-04 09:00:00.000000','/papers/mine.gz','done','');
CREATE TABLE link_secrets (
	reader_id INTEGER NOT NULL, 
	secret TEXT NOT NULL, 
	CONSTRAINT pk_link_secrets PRIMARY KEY (reader_id), 
	CONSTRAINT fk_link_secrets_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id)
);
INSERT INTO "link_secrets" VALUES(2,'TKtqBbyHjjYCPyPYGQcOYWV-A_K8Yoncm_S2ttQQ2mQ');
CREATE TABLE listings (
	arrival INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	paper_id TEXT NOT NULL, 
	day DATE NOT NULL, 
	source TEXT NOT NULL, fetched_at DATETIME, 
	CONSTRAINT uq_listings_paper_id UNIQUE (paper_id), 
	CONSTRAINT fk_listings_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id)
);
INSERT INTO "listings" VALUES(1,'2603.00000','2026-03-02','arxiv',NULL);
INSERT INTO "listings" VALUES(2,'2603.00003','2026-03-02','arxiv',NULL);
INSERT INTO "listings" VALUES(3,'2603.00006','2026-03-02','arxiv',NULL);
INSERT INTO "listings" VALUES(4,'2603.00009','2026-03-02','arxiv',NULL);
INSERT INTO "listings" VALUES(5,'2603.00012','2026-03-02','arxiv',NULL);
INSERT INTO "listings" VALUES(6,'2603.00015','2026-03-02','arxiv',NULL);
INSERT INTO "listings" VALUES(7,'2603.01000','2026-03-03','arxiv',NULL);
INSERT INTO "listings" VALUES(8,'2603.01003','2026-03-03','arxiv',NULL);
INSERT INTO "listings" VALUES(9,'2603.01006','2026-03-03','arxiv',NULL);
INSERT INTO "listings" VALUES(10,'2603.01009','2026-03-03','arxiv',NULL);
INSERT INTO "listings" VALUES(11,'2603.01012','2026-03-03','arxiv',NULL);
INSERT INTO "listings" VALUES(12,'2603.01015','2026-03-03','arxiv',NULL);
INSERT INTO "listings" VALUES(13,'2603.02000','2026-03-04','arxiv',NULL);
INSERT INTO "listings" VALUES(14,'2603.02003','2026-03-04','arxiv',NULL);
INSERT INTO "listings" VALUES(15,'2603.02006','2026-03-04','arxiv',NULL);
INSERT INTO "listings" VALUES(16,'2603.02009','2026-03-04','arxiv',NULL);
INSERT INTO "listings" VALUES(17,'2603.02012','2026-03-04','arxiv',NULL);
INSERT INTO "listings" VALUES(18,'2603.02015','2026-03-04','arxiv',NULL);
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
INSERT INTO "marks" VALUES(2,'2401.00001','read','Ask about the gauges.','2026-03-04 09:00:00.000000');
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
INSERT INTO "messages" VALUES(1,2,'digest','2026-03-04','2026-03-04 09:00:00.000000','{"kind": "digest", "date": "2026-03-04", "subject": "4 papers for Wednesday 4 March", "blocks": [{"kind": "text", "text": "Out of 6 new papers, ranked on words alone.", "paper": "", "number": null, "link": "", "label": "", "facts": "", "why": "", "finding": "", "reviews": "", "opening": "", "answer": "", "share": 0}, {"kind": "paper", "text": "The tokurepi modukodo pulse of a fast radio burst", "paper": "2603.02009", "number": 1, "link": "https://arxiv.org/abs/2603.02009", "label": "high", "facts": "2603.02009 \u00b7 astro-ph.HE \u00b7 Author Pidukume, Author Migeruke", "why": "Fits \u201cfast radio bursts\u201d, which it mentions. Close to your pick \u201cThe kupenomu kodinebu telescope of a fast radio burst\u201d.", "finding": "A fast radio burst and its pulse, plasma, telescope, host, t", "reviews": "", "opening": "", "answer": "", "share": 0}, {"kind": "paper", "text": "The gokomugo patogora lattice of a surface code", "paper": "2603.02003", "number": 2, "link": "https://arxiv.org/abs/2603.02003", "label": "high", "facts": "2603.02003 \u00b7 quant-ph \u00b7 Author Lupamaro, Author Tokipepu", "why": "Fits \u201csurface codes\u201d, which it mentions. Close to your pick \u201cThe minadupo midodona lattice of a surface code\u201d.", "finding": "A surface code and its lattice, qubit, stabilizer, decoder,", "reviews": "", "opening": "", "answer": "", "share": 0}, {"kind": "paper", "text": "The nelinene nilarapi magnetar of a fast radio burst", "paper": "2603.02006", "number": 3, "link": "https://arxiv.org/abs/2603.02006", "label": "high", "facts": "2603.02006 \u00b7 astro-ph.HE \u00b7 Author Lagitoku, Author Telerida", "why": "Fits \u201cfast radio bursts\u201d, which it mentions. Close to your pick \u201cThe kupenomu kodinebu telescope of a fast radio burst\u201d.", "finding": "A fast radio burst and its magnetar, dispersion, host, plasm", "reviews": "", "opening": "", "answer": "", "share": 0}, {"kind": "paper", "text": "The gilukubu gonumupu decoder of a surface code", "paper": "2603.02000", "number": 4, "link": "https://arxiv.org/abs/2603.02000", "label": "high", "facts": "2603.02000 \u00b7 quant-ph \u00b7 Author Lukarele, Author Kanabime", "why": "Fits \u201csurface codes\u201d, which it mentions. Close to your pick \u201cThe minadupo midodona lattice of a surface code\u201d.", "finding": "A surface code and its decoder, lattice, qubit, syndrome, la", "reviews": "", "opening": "", "answer": "", "share": 0}], "considered": 6, "app": ""}');
CREATE TABLE paper_aliases (
	alias TEXT NOT NULL, 
	paper_id TEXT NOT NULL, 
	CONSTRAINT pk_paper_aliases PRIMARY KEY (alias), 
	CONSTRAINT fk_paper_aliases_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id)
);
INSERT INTO "paper_aliases" VALUES('2603.00000','2603.00000');
INSERT INTO "paper_aliases" VALUES('title:theronipitereleduluthresholdofasurfacecode:luketoti','2603.00000');
INSERT INTO "paper_aliases" VALUES('2603.00003','2603.00003');
INSERT INTO "paper_aliases" VALUES('title:theminadupomidodonalatticeofasurfacecode:gotipadu','2603.00003');
INSERT INTO "paper_aliases" VALUES('2603.00006','2603.00006');
INSERT INTO "paper_aliases" VALUES('title:thedidutepogonekomutelescopeofafastradioburst:togulipo','2603.00006');
INSERT INTO "paper_aliases" VALUES('2603.00009','2603.00009');
INSERT INTO "paper_aliases" VALUES('title:thedekotekekomutepapulseofafastradioburst:buguredi','2603.00009');
INSERT INTO "paper_aliases" VALUES('2603.00012','2603.00012');
INSERT INTO "paper_aliases" VALUES('title:themudarelelilirogoenzymeofaproteinfolding:benubipu','2603.00012');
INSERT INTO "paper_aliases" VALUES('2603.00015','2603.00015');
INSERT INTO "paper_aliases" VALUES('title:thelokerudugagunukoenzymeofaproteinfolding:piridalu','2603.00015');
INSERT INTO "paper_aliases" VALUES('2603.01000','2603.01000');
INSERT INTO "paper_aliases" VALUES('title:thedoponedobonubolesyndromeofasurfacecode:tipirubo','2603.01000');
INSERT INTO "paper_aliases" VALUES('2603.01003','2603.01003');
INSERT INTO "paper_aliases" VALUES('title:thebitipomodamupalelatticeofasurfacecode:rebelapo','2603.01003');
INSERT INTO "paper_aliases" VALUES('2603.01006','2603.01006');
INSERT INTO "paper_aliases" VALUES('title:thepaguganitikukemimagnetarofafastradioburst:kokopoge','2603.01006');
INSERT INTO "paper_aliases" VALUES('2603.01009','2603.01009');
INSERT INTO "paper_aliases" VALUES('title:thekupenomukodinebutelescopeofafastradioburst:rininipe','2603.01009');
INSERT INTO "paper_aliases" VALUES('2603.01012','2603.01012');
INSERT INTO "paper_aliases" VALUES('title:thedugepimigenonatepeptideofaproteinfolding:kakimepo','2603.01012');
INSERT INTO "paper_aliases" VALUES('2603.01015','2603.01015');
INSERT INTO "paper_aliases" VALUES('title:thererorikemudibobubindingofaproteinfolding:madelori','2603.01015');
INSERT INTO "paper_aliases" VALUES('2603.02000','2603.02000');
INSERT INTO "paper_aliases" VALUES('title:thegilukubugonumupudecoderofasurfacecode:lukarele','2603.02000');
INSERT INTO "paper_aliases" VALUES('2603.02003','2603.02003');
INSERT INTO "paper_aliases" VALUES('title:thegokomugopatogoralatticeofasurfacecode:lupamaro','2603.02003');
INSERT INTO "paper_aliases" VALUES('2603.02006','2603.02006');
INSERT INTO "paper_aliases" VALUES('title:thenelinenenilarapimagnetarofafastradioburst:lagitoku','2603.02006');
INSERT INTO "paper_aliases" VALUES('2603.02009','2603.02009');
INSERT INTO "paper_aliases" VALUES('title:thetokurepimodukodopulseofafastradioburst:pidukume','2603.02009');
INSERT INTO "paper_aliases" VALUES('2603.02012','2603.02012');
INSERT INTO "paper_aliases" VALUES('title:themudubinuparupulebindingofaproteinfolding:boduteba','2603.02012');
INSERT INTO "paper_aliases" VALUES('2603.02015','2603.02015');
INSERT INTO "paper_aliases" VALUES('title:thegepidoruganikakiresidueofaproteinfolding:bubutano','2603.02015');
INSERT INTO "paper_aliases" VALUES('2401.00001','2401.00001');
INSERT INTO "paper_aliases" VALUES('title:predictingcoastaltidesfromsparsegauges:quill','2401.00001');
INSERT INTO "paper_aliases" VALUES('pt-9c2714273420','pt-9c2714273420');
CREATE TABLE paper_sketches (
	id TEXT NOT NULL, 
	sketch BLOB NOT NULL, 
	CONSTRAINT pk_paper_sketches PRIMARY KEY (id), 
	CONSTRAINT fk_paper_sketches_id FOREIGN KEY(id) REFERENCES papers (id) ON DELETE CASCADE
);
INSERT INTO "paper_sketches" VALUES('2401.00001',X'108B18B48E74AAB32F20CF88F6D7459AB66B4DD39A3E9FC76FF35398C7EB3BCD');
INSERT INTO "paper_sketches" VALUES('2603.00000',X'E72CCB785DC63E20AB8F1F374A6A20E4E2F55DAB41DFBD8EC7AD10FC7CF81BCFDEE7F4AD02A7A9FF');
INSERT INTO "paper_sketches" VALUES('2603.00003',X'34678241E72CCB78A2EE96215C8418AF58AF6EB56FD342CBC3F0B68E4D04E4CAF6608EAC2D83D397');
INSERT INTO "paper_sketches" VALUES('2603.00006',X'78C804757A581D5B33DA4D1E6481AD37CBF4AA61A5D37E3CE021DAAA8253C084A7B5579F65E3F5CE4029E698044CE0D6E3AA05A3BA95A0C4');
INSERT INTO "paper_sketches" VALUES('2603.00009',X'78C804759030B5267A581D5B8EE9054A6481AD37B3E18572A08202E82BBC1DAEFBB10B83642346AF530349FDA45343E85E3B79EE6733FAB4');
INSERT INTO "paper_sketches" VALUES('2603.00012',X'638FDA1D1FAE6654B9580A79E00C46C24BA727AB90B3D7C8A9D2B2D4B29FE0B6150ADEDAA4DAC7ED');
INSERT INTO "paper_sketches" VALUES('2603.00015',X'638FDA1D1FAE6654B9580A7983637A97174A5B988EFDE5835482B0A055F114E57C314CE5CAEA77E1');
INSERT INTO "paper_sketches" VALUES('2603.01000',X'E72CCB78AE39F66C900FB9177BB56BDAB0ABB5DF08A484AC2D36F7F54A1487AEA1C4FAD99F0A77E4');
INSERT INTO "paper_sketches" VALUES('2603.01003',X'34678241E72CCB78A2EE962114AECDE96D7652862ED7EC9626C16BB9CE9B698EBEEF1C812BAA54DE');
INSERT INTO "paper_sketches" VALUES('2603.01006',X'78C80475597C80007A581D5BB5BC1B606481AD371C34B75D2CA673E681D2FEA8DB48E6970C7EDAE77E91D1DAB029C1F75B99EAE28ECE2CDA');
INSERT INTO "paper_sketches" VALUES('2603.01009',X'78C804757A581D5B33DA4D1E6481AD37CBF4AA61A5D37E3CE439C79B4BF58FD5466CD5D36F8BBF85B7826A99B395DF8877D258C22995C7CC');
INSERT INTO "paper_sketches" VALUES('2603.01012',X'D1EE8812B9580A796335E52E31B3B69C929D98E92D024A993E1E8693189E698A606DE5CD8B3238B9');
INSERT INTO "paper_sketches" VALUES('2603.01015',X'0A34C73976157B70B9580A796787D0D26C1725D97CA6A385C0637FBD1175F2A1315DF3B3643B62A1');
INSERT INTO "paper_sketches" VALUES('2603.02000',X'03F4F951E72CCB78A8B2EE17A7E1ACE366B52C9CB87C30A0E4346DA3E782709D795898E7DF9CBEF2');
INSERT INTO "paper_sketches" VALUES('2603.02003',X'34678241E72CCB78A2EE962115BCD1DF8344099E924B94FD11F0FC8F9BDCE1B680FD1BE0CF1138A7');
INSERT INTO "paper_sketches" VALUES('2603.02006',X'78C80475597C80007A581D5BB5BC1B606481AD371C34B75D48AC5EB0A0EA55FBFB3E68EDB205AEF296F1928DC0385A8D0F66A59F7611F1B9');
INSERT INTO "paper_sketches" VALUES('2603.02009',X'78C804759030B5267A581D5B8EE9054A6481AD37B3E185721B6230A58568769DCB3F5CF11C47CBAC4F95E1A2C7D3B3DFFBA5429EF329D999');
INSERT INTO "paper_sketches" VALUES('2603.02012',X'0A34C73976157B70B9580A79D23E8B833DFCB8E5755911D9BB070782DBE161EB00374491CB5FE5F6');
INSERT INTO "paper_sketches" VALUES('2603.02015',X'B9580A79AD442E0603981D270AB7FCC515E66BCBD38EA0FC807C4AB2D2E3FA947E7009FF390557C8');
CREATE TABLE paper_titles (
	paper_id TEXT NOT NULL, 
	"key" TEXT NOT NULL, 
	CONSTRAINT pk_paper_titles PRIMARY KEY (paper_id), 
	CONSTRAINT fk_paper_titles_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE CASCADE
);
INSERT INTO "paper_titles" VALUES('2603.00000','theronipitereleduluthresholdofasurfacecode');
INSERT INTO "paper_titles" VALUES('2603.00003','theminadupomidodonalatticeofasurfacecode');
INSERT INTO "paper_titles" VALUES('2603.00006','thedidutepogonekomutelescopeofafastradioburst');
INSERT INTO "paper_titles" VALUES('2603.00009','thedekotekekomutepapulseofafastradioburst');
INSERT INTO "paper_titles" VALUES('2603.00012','themudarelelilirogoenzymeofaproteinfolding');
INSERT INTO "paper_titles" VALUES('2603.00015','thelokerudugagunukoenzymeofaproteinfolding');
INSERT INTO "paper_titles" VALUES('2603.01000','thedoponedobonubolesyndromeofasurfacecode');
INSERT INTO "paper_titles" VALUES('2603.01003','thebitipomodamupalelatticeofasurfacecode');
INSERT INTO "paper_titles" VALUES('2603.01006','thepaguganitikukemimagnetarofafastradioburst');
INSERT INTO "paper_titles" VALUES('2603.01009','thekupenomukodinebutelescopeofafastradioburst');
INSERT INTO "paper_titles" VALUES('2603.01012','thedugepimigenonatepeptideofaproteinfolding');
INSERT INTO "paper_titles" VALUES('2603.01015','thererorikemudibobubindingofaproteinfolding');
INSERT INTO "paper_titles" VALUES('2603.02000','thegilukubugonumupudecoderofasurfacecode');
INSERT INTO "paper_titles" VALUES('2603.02003','thegokomugopatogoralatticeofasurfacecode');
INSERT INTO "paper_titles" VALUES('2603.02006','thenelinenenilarapimagnetarofafastradioburst');
INSERT INTO "paper_titles" VALUES('2603.02009','thetokurepimodukodopulseofafastradioburst');
INSERT INTO "paper_titles" VALUES('2603.02012','themudubinuparupulebindingofaproteinfolding');
INSERT INTO "paper_titles" VALUES('2603.02015','thegepidoruganikakiresidueofaproteinfolding');
INSERT INTO "paper_titles" VALUES('2401.00001','predictingcoastaltidesfromsparsegauges');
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
INSERT INTO "papers" VALUES('2603.00000','The ronipite reledulu threshold of a surface code','A surface code and its threshold, lattice, decoder, syndrome','arxiv','','https://arxiv.org/abs/2603.00000','https://arxiv.org/pdf/2603.00000','','','["Author Luketoti", "Author Pomamudo"]','["quant-ph"]','[]','2026-03-02',NULL);
INSERT INTO "papers" VALUES('2603.00003','The minadupo midodona lattice of a surface code','A surface code and its lattice, decoder, stabilizer, syndrom','arxiv','','https://arxiv.org/abs/2603.00003','https://arxiv.org/pdf/2603.00003','','','["Author Gotipadu", "Author Bakebibo"]','["quant-ph"]','[]','2026-03-02',NULL);
INSERT INTO "papers" VALUES('2603.00006','The didutepo gonekomu telescope of a fast radio burst','A fast radio burst and its telescope, pulse, magnetar, host,','arxiv','','https://arxiv.org/abs/2603.00006','https://arxiv.org/pdf/2603.00006','','','["Author Togulipo", "Author Kopumobo"]','["astro-ph.HE"]','[]','2026-03-02',NULL);
INSERT INTO "papers" VALUES('2603.00009','The dekoteke komutepa pulse of a fast radio burst','A fast radio burst and its pulse, dispersion, host, telescop','arxiv','','https://arxiv.org/abs/2603.00009','https://arxiv.org/pdf/2603.00009','','','["Author Buguredi", "Author Kekaguga"]','["astro-ph.HE"]','[]','2026-03-02',NULL);
INSERT INTO "papers" VALUES('2603.00012','The mudarele lilirogo enzyme of a protein folding','A protein folding and its enzyme, mutation, binding, ligand,','arxiv','','https://arxiv.org/abs/2603.00012','https://arxiv.org/pdf/2603.00012','','','["Author Benubipu", "Author Podarola"]','["q-bio.BM"]','[]','2026-03-02',NULL);
INSERT INTO "papers" VALUES('2603.00015','The lokerudu gagunuko enzyme of a protein folding','A protein folding and its enzyme, binding, peptide, mutation','arxiv','','https://arxiv.org/abs/2603.00015','https://arxiv.org/pdf/2603.00015','','','["Author Piridalu", "Author Nemogele"]','["q-bio.BM"]','[]','2026-03-02',NULL);
INSERT INTO "papers" VALUES('2603.01000','The doponedo bonubole syndrome of a surface code','A surface code and its syndrome, qubit, decoder, lattice, ta','arxiv','','https://arxiv.org/abs/2603.01000','https://arxiv.org/pdf/2603.01000','','','["Author Tipirubo", "Author Rerukobo"]','["quant-ph"]','[]','2026-03-03',NULL);
INSERT INTO "papers" VALUES('2603.01003','The bitipomo damupale lattice of a surface code','A surface code and its lattice, stabilizer, decoder, thresho','arxiv','','https://arxiv.org/abs/2603.01003','https://arxiv.org/pdf/2603.01003','','','["Author Rebelapo", "Author Rirorobo"]','["quant-ph"]','[]','2026-03-03',NULL);
INSERT INTO "papers" VALUES('2603.01006','The pagugani tikukemi magnetar of a fast radio burst','A fast radio burst and its magnetar, telescope, plasma, host','arxiv','','https://arxiv.org/abs/2603.01006','https://arxiv.org/pdf/2603.01006','','','["Author Kokopoge", "Author Kiputoko"]','["astro-ph.HE"]','[]','2026-03-03',NULL);
INSERT INTO "papers" VALUES('2603.01009','The kupenomu kodinebu telescope of a fast radio burst','A fast radio burst and its telescope, pulse, plasma, magneta','arxiv','','https://arxiv.org/abs/2603.01009','https://arxiv.org/pdf/2603.01009','','','["Author Rininipe", "Author Ponadeke"]','["astro-ph.HE"]','[]','2026-03-03',NULL);
INSERT INTO "papers" VALUES('2603.01012','The dugepimi genonate peptide of a protein folding','A protein folding and its peptide, binding, residue, enzyme,','arxiv','','https://arxiv.org/abs/2603.01012','https://arxiv.org/pdf/2603.01012','','','["Author Kakimepo", "Author Mokopora"]','["q-bio.BM"]','[]','2026-03-03',NULL);
INSERT INTO "papers" VALUES('2603.01015','The rerorike mudibobu binding of a protein folding','A protein folding and its binding, residue, mutation, peptid','arxiv','','https://arxiv.org/abs/2603.01015','https://arxiv.org/pdf/2603.01015','','','["Author Madelori", "Author Tudagina"]','["q-bio.BM"]','[]','2026-03-03',NULL);
INSERT INTO "papers" VALUES('2603.02000','The gilukubu gonumupu decoder of a surface code','A surface code and its decoder, lattice, qubit, syndrome, la','arxiv','','https://arxiv.org/abs/2603.02000','https://arxiv.org/pdf/2603.02000','','','["Author Lukarele", "Author Kanabime"]','["quant-ph"]','[]','2026-03-04',NULL);
INSERT INTO "papers" VALUES('2603.02003','The gokomugo patogora lattice of a surface code','A surface code and its lattice, qubit, stabilizer, decoder,','arxiv','','https://arxiv.org/abs/2603.02003','https://arxiv.org/pdf/2603.02003','','','["Author Lupamaro", "Author Tokipepu"]','["quant-ph"]','[]','2026-03-04',NULL);
INSERT INTO "papers" VALUES('2603.02006','The nelinene nilarapi magnetar of a fast radio burst','A fast radio burst and its magnetar, dispersion, host, plasm','arxiv','','https://arxiv.org/abs/2603.02006','https://arxiv.org/pdf/2603.02006','','','["Author Lagitoku", "Author Telerida"]','["astro-ph.HE"]','[]','2026-03-04',NULL);
INSERT INTO "papers" VALUES('2603.02009','The tokurepi modukodo pulse of a fast radio burst','A fast radio burst and its pulse, plasma, telescope, host, t','arxiv','','https://arxiv.org/abs/2603.02009','https://arxiv.org/pdf/2603.02009','','','["Author Pidukume", "Author Migeruke"]','["astro-ph.HE"]','[]','2026-03-04',NULL);
INSERT INTO "papers" VALUES('2603.02012','The mudubinu parupule binding of a protein folding','A protein folding and its binding, mutation, ligand, peptide','arxiv','','https://arxiv.org/abs/2603.02012','https://arxiv.org/pdf/2603.02012','','','["Author Boduteba", "Author Metupotu"]','["q-bio.BM"]','[]','2026-03-04',NULL);
INSERT INTO "papers" VALUES('2603.02015','The gepidoru ganikaki residue of a protein folding','A protein folding and its residue, enzyme, peptide, binding,','arxiv','','https://arxiv.org/abs/2603.02015','https://arxiv.org/pdf/2603.02015','','','["Author Bubutano", "Author Nupulobi"]','["q-bio.BM"]','[]','2026-03-04',NULL);
INSERT INTO "papers" VALUES('2401.00001','Predicting coastal tides from sparse gauges','We predict tides.','library','','','','','','["Ada Quill", "Bo Reed"]','[]','[]','2024-01-31',NULL);
INSERT INTO "papers" VALUES('pt-9c2714273420','Notes on unseen eddies','We predict tides.','library','','','','','','["Ada Quill", "Bo Reed"]','[]','[]',NULL,NULL);
CREATE TABLE paragraph_citations (
	paragraph_id TEXT NOT NULL, 
	citation_id TEXT NOT NULL, 
	imported TEXT, 
	CONSTRAINT pk_paragraph_citations PRIMARY KEY (paragraph_id, citation_id), 
	CONSTRAINT fk_paragraph_citations_paragraph_id FOREIGN KEY(paragraph_id) REFERENCES paragraphs (id) ON DELETE CASCADE, 
	CONSTRAINT fk_paragraph_citations_citation_id FOREIGN KEY(citation_id) REFERENCES citations (id) ON DELETE CASCADE
);
INSERT INTO "paragraph_citations" VALUES('2401.00001v1/p1','2401.00001v1/c0',NULL);
INSERT INTO "paragraph_citations" VALUES('2401.00001v1/p2','2401.00001v1/c1',NULL);
INSERT INTO "paragraph_citations" VALUES('2401.00001v1/p2','2401.00001v1/c2',NULL);
INSERT INTO "paragraph_citations" VALUES('2401.00001v2/p1','2401.00001v2/c0',NULL);
INSERT INTO "paragraph_citations" VALUES('2401.00001v2/p2','2401.00001v2/c1',NULL);
INSERT INTO "paragraph_citations" VALUES('2401.00001v2/p2','2401.00001v2/c2',NULL);
INSERT INTO "paragraph_citations" VALUES('pt-9c2714273420/p1','pt-9c2714273420/c0',NULL);
INSERT INTO "paragraph_citations" VALUES('pt-9c2714273420/p2','pt-9c2714273420/c1',NULL);
INSERT INTO "paragraph_citations" VALUES('pt-9c2714273420/p2','pt-9c2714273420/c2',NULL);
CREATE TABLE paragraph_figures (
	paragraph_id TEXT NOT NULL, 
	figure_id TEXT NOT NULL, 
	imported TEXT, 
	CONSTRAINT pk_paragraph_figures PRIMARY KEY (paragraph_id, figure_id), 
	CONSTRAINT fk_paragraph_figures_paragraph_id FOREIGN KEY(paragraph_id) REFERENCES paragraphs (id) ON DELETE CASCADE, 
	CONSTRAINT fk_paragraph_figures_figure_id FOREIGN KEY(figure_id) REFERENCES figures (id) ON DELETE CASCADE
);
INSERT INTO "paragraph_figures" VALUES('2401.00001v1/p1','2401.00001v1/f0',NULL);
INSERT INTO "paragraph_figures" VALUES('2401.00001v2/p1','2401.00001v2/f0',NULL);
INSERT INTO "paragraph_figures" VALUES('pt-9c2714273420/p1','pt-9c2714273420/f0',NULL);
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
INSERT INTO "paragraph_references" VALUES('2401.00001v1/p1',NULL,'gauge','figure',NULL);
INSERT INTO "paragraph_references" VALUES('2401.00001v1/p1','2401.00001v1/s1','m','section',NULL);
INSERT INTO "paragraph_references" VALUES('2401.00001v1/p2',NULL,'fit','table',NULL);
INSERT INTO "paragraph_references" VALUES('2401.00001v2/p1',NULL,'gauge','figure',NULL);
INSERT INTO "paragraph_references" VALUES('2401.00001v2/p1','2401.00001v2/s1','m','section',NULL);
INSERT INTO "paragraph_references" VALUES('2401.00001v2/p2',NULL,'fit','table',NULL);
INSERT INTO "paragraph_references" VALUES('pt-9c2714273420/p1',NULL,'gauge','figure',NULL);
INSERT INTO "paragraph_references" VALUES('pt-9c2714273420/p1','pt-9c2714273420/s1','m','section',NULL);
INSERT INTO "paragraph_references" VALUES('pt-9c2714273420/p2',NULL,'fit','table',NULL);
CREATE TABLE paragraph_tables (
	paragraph_id TEXT NOT NULL, 
	table_id TEXT NOT NULL, 
	imported TEXT, 
	CONSTRAINT pk_paragraph_tables PRIMARY KEY (paragraph_id, table_id), 
	CONSTRAINT fk_paragraph_tables_paragraph_id FOREIGN KEY(paragraph_id) REFERENCES paragraphs (id) ON DELETE CASCADE, 
	CONSTRAINT fk_paragraph_tables_table_id FOREIGN KEY(table_id) REFERENCES tables (id) ON DELETE CASCADE
);
INSERT INTO "paragraph_tables" VALUES('2401.00001v1/p2','2401.00001v1/t0',NULL);
INSERT INTO "paragraph_tables" VALUES('2401.00001v2/p2','2401.00001v2/t0',NULL);
INSERT INTO "paragraph_tables" VALUES('pt-9c2714273420/p2','pt-9c2714273420/t0',NULL);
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
INSERT INTO "paragraphs" VALUES('2401.00001v1','2401.00001v1/s0',0,0,0,'2401.00001v1/p0','Harbours need to know how high the water will stand tomorrow.','Introduction','prose','[]','Harbours need to know how high the water will stand tomorrow.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2401.00001v1','2401.00001v1/s0',0,1,1,'2401.00001v1/p1','The moon does most of the work [1], as Figure 1 and Section 2 show.','Introduction','prose','[{"kind":"citation","key":"moon","start":32,"end":33,"target":0},{"kind":"figure","key":"gauge","start":46,"end":47,"target":0},{"kind":"section","key":"m","start":60,"end":61,"target":1}]','The moon does most of the work \cite{moon}, as Figure~\ref{gauge} and Section~\ref{m} show.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2401.00001v1','2401.00001v1/s1',0,2,0,'2401.00001v1/p2','We fit the harmonics in Table 1 to each port [2, 3].','Method','prose','[{"kind":"table","key":"fit","start":30,"end":31,"target":0},{"kind":"citation","key":"wind","start":46,"end":47,"target":1},{"kind":"citation","key":"silt","start":49,"end":50,"target":2}]','We fit the harmonics in Table~\ref{fit} to each port \cite{wind,silt}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2401.00001v2','2401.00001v2/s0',0,0,0,'2401.00001v2/p0','Ports must know tomorrow''s water.','Introduction','prose','[]','Ports must know tomorrow''s water.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2401.00001v2','2401.00001v2/s0',0,1,1,'2401.00001v2/p1','The moon does most of the work [1], as Figure 1 and Section 2 show.','Introduction','prose','[{"kind":"citation","key":"moon","start":32,"end":33,"target":0},{"kind":"figure","key":"gauge","start":46,"end":47,"target":0},{"kind":"section","key":"m","start":60,"end":61,"target":1}]','The moon does most of the work \cite{moon}, as Figure~\ref{gauge} and Section~\ref{m} show.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('2401.00001v2','2401.00001v2/s1',0,2,0,'2401.00001v2/p2','We fit the harmonics in Table 1 to each port [2, 3].','Method','prose','[{"kind":"table","key":"fit","start":30,"end":31,"target":0},{"kind":"citation","key":"wind","start":46,"end":47,"target":1},{"kind":"citation","key":"silt","start":49,"end":50,"target":2}]','We fit the harmonics in Table~\ref{fit} to each port \cite{wind,silt}.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('pt-9c2714273420','pt-9c2714273420/s0',0,0,0,'pt-9c2714273420/p0','Harbours need to know how high the water will stand tomorrow.','Introduction','prose','[]','Harbours need to know how high the water will stand tomorrow.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('pt-9c2714273420','pt-9c2714273420/s0',0,1,1,'pt-9c2714273420/p1','The moon does most of the work [1], as Figure 1 and Section 2 show.','Introduction','prose','[{"kind":"citation","key":"moon","start":32,"end":33,"target":0},{"kind":"figure","key":"gauge","start":46,"end":47,"target":0},{"kind":"section","key":"m","start":60,"end":61,"target":1}]','The moon does most of the work \cite{moon}, as Figure~\ref{gauge} and Section~\ref{m} show.',NULL,'[]');
INSERT INTO "paragraphs" VALUES('pt-9c2714273420','pt-9c2714273420/s1',0,2,0,'pt-9c2714273420/p2','We fit the harmonics in Table 1 to each port [2, 3].','Method','prose','[{"kind":"table","key":"fit","start":30,"end":31,"target":0},{"kind":"citation","key":"wind","start":46,"end":47,"target":1},{"kind":"citation","key":"silt","start":49,"end":50,"target":2}]','We fit the harmonics in Table~\ref{fit} to each port \cite{wind,silt}.',NULL,'[]');
CREATE TABLE private_papers (
	paper_id TEXT NOT NULL, 
	reader TEXT NOT NULL, 
	CONSTRAINT pk_private_papers PRIMARY KEY (paper_id, reader), 
	CONSTRAINT fk_private_papers_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id) ON DELETE CASCADE
);
INSERT INTO "private_papers" VALUES('pt-9c2714273420','Zoë');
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
INSERT INTO "readers" VALUES(1,'bo','2026-03-04 09:00:00.000000',NULL);
INSERT INTO "readers" VALUES(2,'Zoë','2026-03-04 09:00:00.000000','2026-03-04');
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
INSERT INTO "reports" VALUES(2,'2401.00001','2026-03-04 09:00:00.000000','(''2401.00001v2'', ''latex'', '''', ''''){"length":"short","focus":"balanced","evidence":"standard"}','{"paper": {"id": "2401.00001", "title": "Predicting coastal tides from sparse gauges", "abstract": "We predict tides.", "authors": ["Ada Quill", "Bo Reed"], "categories": [], "date": "2024-01-31", "source": "library", "version": null, "doi": "", "url": "", "pdf_url": "", "comment": "", "venue": "", "institutions": []}, "basis": "latex", "version": "2401.00001v2", "claims": {"one_sentence_summary": [{"text": "The moon does most of the work [1], as Figure 1 and Section 2 show.", "evidence": [{"quote": "The moon does most of the work [1], as Figure 1 and Section 2 show.", "paragraph": 1, "section": "1 Introduction"}], "generated": false}], "core_method": [{"text": "We fit the harmonics in Table 1 to each port [2, 3].", "evidence": [{"quote": "We fit the harmonics in Table 1 to each port [2, 3].", "paragraph": 2, "section": "2 Method"}], "generated": false}], "relevance_points": [{"text": "This paper is far from your interests; the nearest of them is \u201csurface codes\u201d.", "evidence": [], "generated": false}, {"text": "You follow its author Ada Quill.", "evidence": [], "generated": false}], "reading_focus": [{"text": "Section \u201c2 Method\u201d, for the method (1 minute).", "evidence": [{"quote": "We fit the harmonics in Table 1 to each port [2, 3].", "paragraph": 2, "section": "2 Method"}], "generated": false}]}, "recommendation": "skip", "minutes": 2, "next_actions": ["Look at Figure 1 and Table 1.", "List related papers: `papertide similar 2401.00001`."], "figure": {"position": 0, "name": "Figure 1", "caption": "A gauge.", "cells": []}, "table": {"position": 0, "name": "Table 1", "caption": "Fit.", "cells": [["a", "1"]]}, "yours": [], "leans_on": [], "reviewing": [{"submission": "F1", "venue": "ICLR.cc/2025/Conference", "decision": "Accept (Poster)", "scores": ["8"], "concerns": [], "scale": "1\u201310", "reviews": 1, "date": "2024-10-05", "linked_by": "title", "title": "Predicting coastal tides from sparse gauges"}], "changes": ["Version 2: 2 paragraphs (1 removed, 1 added), most in \u201cIntroduction\u201d.", "The revision of 2024-10-10: the abstract changed."], "model": "", "notes": [], "date": "2026-03-04", "abstract": "We predict tides.", "passages": {"1": "The moon does most of the work [1], as Figure 1 and Section 2 show.", "2": "We fit the harmonics in Table 1 to each port [2, 3]."}}');
INSERT INTO "reports" VALUES(2,'2603.01003','2026-03-04 09:00:00.000000','('''', None, '''', ''''){"length":"short","focus":"balanced","evidence":"standard"}','{"paper": {"id": "2603.01003", "title": "The bitipomo damupale lattice of a surface code", "abstract": "A surface code and its lattice, stabilizer, decoder, thresho", "authors": ["Author Rebelapo", "Author Rirorobo"], "categories": ["quant-ph"], "date": "2026-03-03", "source": "arxiv", "version": null, "doi": "", "url": "https://arxiv.org/abs/2603.01003", "pdf_url": "https://arxiv.org/pdf/2603.01003", "comment": "", "venue": "", "institutions": []}, "basis": "abstract", "version": "", "claims": {"one_sentence_summary": [{"text": "A surface code and its lattice, stabilizer, decoder, thresho", "evidence": [{"quote": "A surface code and its lattice, stabilizer, decoder, thresho", "paragraph": null, "section": ""}], "generated": false}], "relevance_points": [{"text": "It fits \u201csurface codes\u201d: it mentions surface codes.", "evidence": [], "generated": false}, {"text": "Of your papers, it is most like \u201cThe minadupo midodona lattice of a surface code\u201d.", "evidence": [], "generated": false}]}, "recommendation": "read_closely", "minutes": 1, "next_actions": ["For its method and limitations, get the full text at https://arxiv.org/abs/2603.01003, and `papertide read` it.", "List related papers: `papertide similar 2603.01003`."], "figure": null, "table": null, "yours": [], "leans_on": [], "reviewing": [], "changes": [], "model": "", "notes": ["No full text could be had. Papertide is set to offline."], "date": "2026-03-04", "abstract": "A surface code and its lattice, stabilizer, decoder, thresho", "passages": {}}');
INSERT INTO "reports" VALUES(2,'2603.01009','2026-03-04 09:00:00.000000','('''', None, '''', ''''){"length":"short","focus":"balanced","evidence":"standard"}','{"paper": {"id": "2603.01009", "title": "The kupenomu kodinebu telescope of a fast radio burst", "abstract": "A fast radio burst and its telescope, pulse, plasma, magneta", "authors": ["Author Rininipe", "Author Ponadeke"], "categories": ["astro-ph.HE"], "date": "2026-03-03", "source": "arxiv", "version": null, "doi": "", "url": "https://arxiv.org/abs/2603.01009", "pdf_url": "https://arxiv.org/pdf/2603.01009", "comment": "", "venue": "", "institutions": []}, "basis": "abstract", "version": "", "claims": {"one_sentence_summary": [{"text": "A fast radio burst and its telescope, pulse, plasma, magneta", "evidence": [{"quote": "A fast radio burst and its telescope, pulse, plasma, magneta", "paragraph": null, "section": ""}], "generated": false}], "relevance_points": [{"text": "It fits \u201cfast radio bursts\u201d: it mentions fast radio bursts.", "evidence": [], "generated": false}]}, "recommendation": "read_closely", "minutes": 1, "next_actions": ["For its method and limitations, get the full text at https://arxiv.org/abs/2603.01009, and `papertide read` it.", "List related papers: `papertide similar 2603.01009`."], "figure": null, "table": null, "yours": [], "leans_on": [], "reviewing": [], "changes": [], "model": "", "notes": ["No full text could be had. Papertide is set to offline."], "date": "2026-03-04", "abstract": "A fast radio burst and its telescope, pulse, plasma, magneta", "passages": {}}');
INSERT INTO "reports" VALUES(2,'pt-9c2714273420','2026-03-04 09:00:00.000000','(''pt-9c2714273420'', ''latex'', '''', ''''){"length":"short","focus":"balanced","evidence":"standard"}','{"paper": {"id": "pt-9c2714273420", "title": "Notes on unseen eddies", "abstract": "We predict tides.", "authors": ["Ada Quill", "Bo Reed"], "categories": [], "date": null, "source": "library", "version": null, "doi": "", "url": "", "pdf_url": "", "comment": "", "venue": "", "institutions": []}, "basis": "latex", "version": "pt-9c2714273420", "claims": {"one_sentence_summary": [{"text": "Harbours need to know how high the water will stand tomorrow.", "evidence": [{"quote": "Harbours need to know how high the water will stand tomorrow.", "paragraph": 0, "section": "1 Introduction"}], "generated": false}], "core_method": [{"text": "We fit the harmonics in Table 1 to each port [2, 3].", "evidence": [{"quote": "We fit the harmonics in Table 1 to each port [2, 3].", "paragraph": 2, "section": "2 Method"}], "generated": false}], "relevance_points": [{"text": "This paper is far from your interests; the nearest of them is \u201csurface codes\u201d.", "evidence": [], "generated": false}, {"text": "You follow its author Ada Quill.", "evidence": [], "generated": false}, {"text": "Of the papers that you have read, the nearest is \u201cPredicting coastal tides from sparse gauges\u201d.", "evidence": [], "generated": false}], "reading_focus": [{"text": "Section \u201c2 Method\u201d, for the method (1 minute).", "evidence": [{"quote": "We fit the harmonics in Table 1 to each port [2, 3].", "paragraph": 2, "section": "2 Method"}], "generated": false}]}, "recommendation": "skip", "minutes": 2, "next_actions": ["Look at Figure 1 and Table 1.", "List related papers: `papertide similar pt-9c2714273420`."], "figure": {"position": 0, "name": "Figure 1", "caption": "A gauge.", "cells": []}, "table": {"position": 0, "name": "Table 1", "caption": "Fit.", "cells": [["a", "1"]]}, "yours": [], "leans_on": [], "reviewing": [], "changes": [], "model": "", "notes": [], "date": "2026-03-04", "abstract": "We predict tides.", "passages": {"0": "Harbours need to know how high the water will stand tomorrow.", "2": "We fit the harmonics in Table 1 to each port [2, 3]."}}');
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
INSERT INTO "reviews" VALUES('F1',NULL,0,8.0,7.77777777777777790113e-01,NULL,'2024-10-05 00:00:00.000000','2024-10-05 00:00:00.000000','R1','review','Reviewer_a','','Too few ports.','{"summary":"Too few ports.","rating":8}','8','',NULL);
INSERT INTO "reviews" VALUES('F1','R1',0,NULL,NULL,NULL,'2024-10-07 00:00:00.000000','2024-10-07 00:00:00.000000','A1','rebuttal','Authors','','We added ports.','{"comment":"We added ports."}','','',NULL);
INSERT INTO "reviews" VALUES('F1',NULL,0,NULL,NULL,NULL,'2024-10-15 00:00:00.000000','2024-10-15 00:00:00.000000','D1','decision','Program_Chairs','','','{"decision":"Accept (Poster)"}','','',NULL);
CREATE TABLE revision_reviews (
	revision_id TEXT NOT NULL, 
	review_id TEXT NOT NULL, 
	imported TEXT, 
	CONSTRAINT pk_revision_reviews PRIMARY KEY (revision_id, review_id), 
	CONSTRAINT fk_revision_reviews_revision_id FOREIGN KEY(revision_id) REFERENCES revisions (id) ON DELETE CASCADE, 
	CONSTRAINT fk_revision_reviews_review_id FOREIGN KEY(review_id) REFERENCES reviews (id) ON DELETE CASCADE
);
INSERT INTO "revision_reviews" VALUES('E2','A1',NULL);
INSERT INTO "revision_reviews" VALUES('E2','R1',NULL);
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
INSERT INTO "revisions" VALUES('2401.00001v1','2401.00001v2',NULL,0,'2026-03-04 09:00:00.000000','2401.00001v2','[{"kind":"removed","section":"Introduction","paragraph_idx":1,"original_lines":"Harbours need to know how high the water will stand tomorrow.","modified_lines":"","context_before":"","before_section":"","before_paragraph_idx":null,"context_after":"The moon does most of the work [1], as Figure 1 and Section 2 show.","after_section":"Introduction","after_paragraph_idx":2},{"kind":"added","section":"Introduction","paragraph_idx":1,"original_lines":"","modified_lines":"Ports must know tomorrow''s water.","context_before":"","before_section":"","before_paragraph_idx":null,"context_after":"The moon does most of the work [1], as Figure 1 and Section 2 show.","after_section":"Introduction","after_paragraph_idx":2}]','[]','',NULL);
INSERT INTO "revisions" VALUES('E1','E2','F1',0,'2024-10-10 00:00:00.000000','E2','[{"kind":"changed","section":"Abstract","original_lines":"We predict tides.","modified_lines":"We predict tides at ten ports."}]','[]','',NULL);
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
INSERT INTO "sections" VALUES('2401.00001v1',NULL,0,0,0,1,'2401.00001v1/s0','Introduction','1','','\section{Introduction}
Harbours need to know how high the water will stand tomorrow.

The moon does most of the work \cite{moon}, as Figure~\ref{gauge} and Section~\ref{m} show.
\begin{figure}\includegraphics{gauge.png}\caption{A gauge.}\label{gauge}\end{figure}',NULL);
INSERT INTO "sections" VALUES('2401.00001v1',NULL,0,0,1,1,'2401.00001v1/s1','Method','2','m','\section{Method}\label{m}
We fit the harmonics in Table~\ref{fit} to each port \cite{wind,silt}.
\begin{table}\caption{Fit.}\label{fit}\begin{tabular}{ll}a & 1\end{tabular}\end{table}
\begin{thebibliography}{9}
\bibitem{moon} Ann Lee. \newblock Lunar forces. \newblock arXiv:2001.00010, 2020.
\bibitem{wind} Cy Fenn. \newblock Wind surges in narrow northern estuaries. \newblock 2021.
\bibitem{silt} Di Marsh. \newblock Silt and its slow travels. \newblock doi:10.5555/silt.1, 2019.
\end{thebibliography}\end{document}',NULL);
INSERT INTO "sections" VALUES('2401.00001v2',NULL,0,0,0,1,'2401.00001v2/s0','Introduction','1','','\section{Introduction}
Ports must know tomorrow''s water.

The moon does most of the work \cite{moon}, as Figure~\ref{gauge} and Section~\ref{m} show.
\begin{figure}\includegraphics{gauge.png}\caption{A gauge.}\label{gauge}\end{figure}',NULL);
INSERT INTO "sections" VALUES('2401.00001v2',NULL,0,0,1,1,'2401.00001v2/s1','Method','2','m','\section{Method}\label{m}
We fit the harmonics in Table~\ref{fit} to each port \cite{wind,silt}.
\begin{table}\caption{Fit.}\label{fit}\begin{tabular}{ll}a & 1\end{tabular}\end{table}
\begin{thebibliography}{9}
\bibitem{moon} Ann Lee. \newblock Lunar forces. \newblock arXiv:2001.00010, 2020.
\bibitem{wind} Cy Fenn. \newblock Wind surges in narrow northern estuaries. \newblock 2021.
\bibitem{silt} Di Marsh. \newblock Silt and its slow travels. \newblock doi:10.5555/silt.1, 2019.
\end{thebibliography}\end{document}',NULL);
INSERT INTO "sections" VALUES('pt-9c2714273420',NULL,0,0,0,1,'pt-9c2714273420/s0','Introduction','1','','\section{Introduction}
Harbours need to know how high the water will stand tomorrow.

The moon does most of the work \cite{moon}, as Figure~\ref{gauge} and Section~\ref{m} show.
\begin{figure}\includegraphics{gauge.png}\caption{A gauge.}\label{gauge}\end{figure}',NULL);
INSERT INTO "sections" VALUES('pt-9c2714273420',NULL,0,0,1,1,'pt-9c2714273420/s1','Method','2','m','\section{Method}\label{m}
We fit the harmonics in Table~\ref{fit} to each port \cite{wind,silt}.
\begin{table}\caption{Fit.}\label{fit}\begin{tabular}{ll}a & 1\end{tabular}\end{table}
\begin{thebibliography}{9}
\bibitem{moon} Ann Lee. \newblock Lunar forces. \newblock arXiv:2001.00010, 2020.
\bibitem{wind} Cy Fenn. \newblock Wind surges in narrow northern estuaries. \newblock 2021.
\bibitem{silt} Di Marsh. \newblock Silt and its slow travels. \newblock doi:10.5555/silt.1, 2019.
\end{thebibliography}\end{document}',NULL);
CREATE TABLE share_states (
	share_id INTEGER NOT NULL, 
	reader_id INTEGER NOT NULL, 
	state TEXT NOT NULL, 
	CONSTRAINT pk_share_states PRIMARY KEY (share_id), 
	CONSTRAINT fk_share_states_share_id FOREIGN KEY(share_id) REFERENCES shares (id) ON DELETE CASCADE, 
	CONSTRAINT fk_share_states_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id)
);
INSERT INTO "share_states" VALUES(1,2,'new');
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
INSERT INTO "shares" VALUES(1,1,2,'2401.00001','See the gauges.',NULL,'2026-03-04 09:00:00.000000');
INSERT INTO "shares" VALUES(2,2,NULL,'2401.00001','',NULL,'2026-03-04 09:00:00.000000');
CREATE TABLE shown (
	reader_id INTEGER NOT NULL, 
	paper_id TEXT NOT NULL, 
	day DATE NOT NULL, 
	CONSTRAINT pk_shown PRIMARY KEY (reader_id, paper_id), 
	CONSTRAINT fk_shown_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id), 
	CONSTRAINT fk_shown_paper_id FOREIGN KEY(paper_id) REFERENCES papers (id)
);
INSERT INTO "shown" VALUES(2,'2603.00003','2026-03-02');
INSERT INTO "shown" VALUES(2,'2603.00000','2026-03-02');
INSERT INTO "shown" VALUES(2,'2603.01003','2026-03-03');
INSERT INTO "shown" VALUES(2,'2603.01009','2026-03-03');
INSERT INTO "shown" VALUES(2,'2603.01006','2026-03-03');
INSERT INTO "shown" VALUES(2,'2603.01000','2026-03-03');
INSERT INTO "shown" VALUES(2,'2603.02009','2026-03-04');
INSERT INTO "shown" VALUES(2,'2603.02003','2026-03-04');
INSERT INTO "shown" VALUES(2,'2603.02006','2026-03-04');
INSERT INTO "shown" VALUES(2,'2603.02000','2026-03-04');
CREATE TABLE snapshots (
	reader_id INTEGER NOT NULL, 
	day DATE NOT NULL, 
	profile JSON NOT NULL, 
	CONSTRAINT pk_snapshots PRIMARY KEY (reader_id, day), 
	CONSTRAINT fk_snapshots_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id)
);
INSERT INTO "snapshots" VALUES(1,'0001-01-01','{"about": "protein folding", "directions": [{"key": "protein folding", "name": "protein folding", "weight": 0.7, "full_weight": 0.7, "statement": "protein folding", "origins": ["your description"], "phrases": [], "categories": [], "picks": [], "since": "0001-01-01", "family": "", "until": null, "usual_weight": 0.0}], "candidates": [], "dismissed": [], "uncredited": [], "topics": {}, "authors": {}, "institutions": {}, "must_read": [], "preferences": {"methods": {}, "applications": {}, "paper_types": {}}, "muted": {}, "report": {"length": "standard", "focus": "balanced", "evidence": "standard"}, "digest_size": null, "signals": [], "drift": {"state": "stable", "score": 0.0, "anchor": "", "days_in_state": 0, "evidence": [], "history": []}, "categories": ["q-bio.BM", "biorxiv:biophysics"], "categories_chosen": false, "feeds": [], "subscriptions": [{"kind": "europepmc", "code": "protein folding", "name": "protein folding"}], "skipped": [], "rejected": [], "active_days": []}');
INSERT INTO "snapshots" VALUES(2,'0001-01-01','{"about": "surface codes, but not auction design", "directions": [{"key": "surface codes", "name": "surface codes", "weight": 0.7, "full_weight": 0.7, "statement": "surface codes", "origins": ["your description"], "phrases": [], "categories": [], "picks": [], "since": "0001-01-01", "family": "", "until": null, "usual_weight": 0.0}], "candidates": [], "dismissed": [], "uncredited": [], "topics": {}, "authors": {}, "institutions": {}, "must_read": [], "preferences": {"methods": {}, "applications": {}, "paper_types": {}}, "muted": {"auction design": 1.0}, "report": {"length": "standard", "focus": "balanced", "evidence": "standard"}, "digest_size": null, "signals": [], "drift": {"state": "stable", "score": 0.0, "anchor": "", "days_in_state": 0, "evidence": [], "history": []}, "categories": ["quant-ph"], "categories_chosen": false, "feeds": [], "subscriptions": [], "skipped": [], "rejected": [], "active_days": []}');
INSERT INTO "snapshots" VALUES(2,'2026-03-02','{"about": "surface codes, but not auction design", "directions": [{"key": "surface codes", "name": "surface codes", "weight": 0.73, "full_weight": 0.73, "statement": "surface codes", "origins": ["your description"], "phrases": ["surface code"], "categories": ["quant-ph"], "picks": [{"paper": "2603.00003", "kind": "selected", "day": "2026-03-02", "loose": false}], "since": "0001-01-01", "family": "surface codes", "until": null, "usual_weight": 0.0}, {"key": "fast radio bursts", "name": "fast radio bursts", "weight": 0.7, "full_weight": 0.7, "statement": "fast radio bursts", "origins": ["your edit"], "phrases": [], "categories": [], "picks": [], "since": "2026-03-02", "family": "", "until": null, "usual_weight": 0.0}], "candidates": [], "dismissed": [], "uncredited": [], "topics": {}, "authors": {}, "institutions": {}, "must_read": [], "preferences": {"methods": {}, "applications": {}, "paper_types": {}}, "muted": {"auction design": 1.0}, "report": {"length": "standard", "focus": "balanced", "evidence": "standard"}, "digest_size": null, "signals": [], "drift": {"state": "stable", "score": 0.0, "anchor": "", "days_in_state": 1, "evidence": [], "history": []}, "categories": ["quant-ph", "astro-ph.HE"], "categories_chosen": false, "feeds": [], "subscriptions": [], "skipped": [], "rejected": [{"paper": "2603.00000", "day": "2026-03-02"}], "active_days": ["2026-03-02"]}');
INSERT INTO "snapshots" VALUES(2,'2026-03-03','{"about": "surface codes, but not auction design", "directions": [{"key": "surface codes", "name": "surface codes", "weight": 0.76, "full_weight": 0.76, "statement": "surface codes", "origins": ["your description"], "phrases": ["surface code"], "categories": ["quant-ph"], "picks": [{"paper": "2603.00003", "kind": "selected", "day": "2026-03-02", "loose": false}, {"paper": "2603.01003", "kind": "selected", "day": "2026-03-03", "loose": false}], "since": "0001-01-01", "family": "surface codes", "until": null, "usual_weight": 0.0}, {"key": "fast radio bursts", "name": "fast radio bursts", "weight": 0.73, "full_weight": 0.73, "statement": "fast radio bursts", "origins": ["your edit"], "phrases": ["fast radio bursts"], "categories": ["astro-ph.HE"], "picks": [{"paper": "2603.01009", "kind": "selected", "day": "2026-03-03", "loose": false}], "since": "2026-03-02", "family": "", "until": null, "usual_weight": 0.0}], "candidates": [], "dismissed": [], "uncredited": [], "topics": {}, "authors": {}, "institutions": {}, "must_read": [], "preferences": {"methods": {}, "applications": {}, "paper_types": {}}, "muted": {"auction design": 1.0}, "report": {"length": "short", "focus": "balanced", "evidence": "standard"}, "digest_size": null, "signals": [{"topic": "surface code", "kind": "strong", "count": 2, "strength": 0.38}], "drift": {"state": "stable", "score": 0.167, "anchor": "", "days_in_state": 2, "evidence": [], "history": []}, "categories": ["quant-ph", "astro-ph.HE"], "categories_chosen": false, "feeds": [], "subscriptions": [], "skipped": [{"paper": "2603.01006", "day": "2026-03-03"}, {"paper": "2603.01000", "day": "2026-03-03"}], "rejected": [{"paper": "2603.00000", "day": "2026-03-02"}], "active_days": ["2026-03-02", "2026-03-03"]}');
INSERT INTO "snapshots" VALUES(2,'2026-03-04','{"about": "surface codes, but not auction design", "directions": [{"key": "surface codes", "name": "surface codes", "weight": 0.76, "full_weight": 0.76, "statement": "surface codes", "origins": ["your description"], "phrases": ["surface code"], "categories": ["quant-ph"], "picks": [{"paper": "2603.00003", "kind": "selected", "day": "2026-03-02", "loose": false}, {"paper": "2603.01003", "kind": "selected", "day": "2026-03-03", "loose": false}], "since": "0001-01-01", "family": "surface codes", "until": null, "usual_weight": 0.0}, {"key": "fast radio bursts", "name": "fast radio bursts", "weight": 0.73, "full_weight": 0.73, "statement": "fast radio bursts", "origins": ["your edit"], "phrases": ["fast radio bursts"], "categories": ["astro-ph.HE"], "picks": [{"paper": "2603.01009", "kind": "selected", "day": "2026-03-03", "loose": false}], "since": "2026-03-02", "family": "", "until": null, "usual_weight": 0.0}], "candidates": [], "dismissed": [], "uncredited": [{"paper": "2401.00001", "kind": "read", "day": "2026-03-04", "loose": true}], "topics": {}, "authors": {}, "institutions": {}, "must_read": [{"kind": "author", "value": "Ada Quill"}], "preferences": {"methods": {}, "applications": {}, "paper_types": {}}, "muted": {"auction design": 1.0}, "report": {"length": "short", "focus": "balanced", "evidence": "standard"}, "digest_size": null, "signals": [{"topic": "surface code", "kind": "strong", "count": 2, "strength": 0.38}], "drift": {"state": "stable", "score": 0.167, "anchor": "", "days_in_state": 3, "evidence": [], "history": []}, "categories": ["quant-ph", "astro-ph.HE"], "categories_chosen": false, "feeds": [], "subscriptions": [], "skipped": [{"paper": "2603.01006", "day": "2026-03-03"}, {"paper": "2603.01000", "day": "2026-03-03"}], "rejected": [{"paper": "2603.00000", "day": "2026-03-02"}], "active_days": ["2026-03-02", "2026-03-03", "2026-03-04"]}');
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
INSERT INTO "spellings" VALUES(96495868825379906,2020,'lunar forces','["a lee"]','','','','2001.00010','','lee-lunar-forces-cf4e',9190749307334014687,NULL,5122417350717819604,6209239043855628214,NULL);
INSERT INTO "spellings" VALUES(4047069508023492622,2019,'silt and its slow travels','["d marsh"]','','','','','10.5555/silt.1','marsh-silt-its-slow-e2f9',6509433192682032145,NULL,6343618650968885436,89686982627627284,NULL);
INSERT INTO "spellings" VALUES(8577579745742432355,2021,'wind surges in narrow northern estuaries','["c fenn"]','','','','','','fenn-wind-surges-narrow-759d',176003210439955905,NULL,4577434921832443209,5956781697030359591,NULL);
INSERT INTO "spellings" VALUES(1870347133965501027,2020,'lunar forces','["a lee"]','','','Zoë
','2001.00010','','lee-lunar-forces-cf4e',9190749307334014687,NULL,5122417350717819604,6209239043855628214,NULL);
INSERT INTO "spellings" VALUES(3911663492437492615,2019,'silt and its slow travels','["d marsh"]','','','Zoë
','','10.5555/silt.1','marsh-silt-its-slow-e2f9',6509433192682032145,NULL,6343618650968885436,89686982627627284,NULL);
INSERT INTO "spellings" VALUES(140471478579955978,2021,'wind surges in narrow northern estuaries','["c fenn"]','','','Zoë
','','','fenn-wind-surges-narrow-759d',176003210439955905,NULL,4577434921832443209,5956781697030359591,NULL);
CREATE TABLE spelt (
	id INTEGER NOT NULL, 
	citation_id TEXT, 
	spelling_id BIGINT NOT NULL, 
	time DATETIME NOT NULL, 
	CONSTRAINT pk_spelt PRIMARY KEY (id), 
	CONSTRAINT fk_spelt_citation_id FOREIGN KEY(citation_id) REFERENCES citations (id) ON DELETE SET NULL
);
INSERT INTO "spelt" VALUES(1,'2401.00001v1/c0',96495868825379906,'2024-01-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(2,'2401.00001v1/c1',8577579745742432355,'2024-01-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(3,'2401.00001v1/c2',4047069508023492622,'2024-01-31 00:00:00.000000');
INSERT INTO "spelt" VALUES(4,'2401.00001v2/c0',96495868825379906,'2026-03-04 09:00:00.000000');
INSERT INTO "spelt" VALUES(5,'2401.00001v2/c1',8577579745742432355,'2026-03-04 09:00:00.000000');
INSERT INTO "spelt" VALUES(6,'2401.00001v2/c2',4047069508023492622,'2026-03-04 09:00:00.000000');
INSERT INTO "spelt" VALUES(7,'pt-9c2714273420/c0',1870347133965501027,'2026-03-04 09:00:00.000000');
INSERT INTO "spelt" VALUES(8,'pt-9c2714273420/c1',140471478579955978,'2026-03-04 09:00:00.000000');
INSERT INTO "spelt" VALUES(9,'pt-9c2714273420/c2',3911663492437492615,'2026-03-04 09:00:00.000000');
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
INSERT INTO "submission_authors" VALUES('F1','~Ada_Quill1',0,'2024-10-20 00:00:00.000000','Ada Quill',NULL);
INSERT INTO "submission_authors" VALUES('F1','2401.00001/boreed1',1,'2024-10-20 00:00:00.000000','Bo Reed',NULL);
CREATE TABLE submission_sketches (
	id TEXT NOT NULL, 
	sketch BLOB NOT NULL, 
	CONSTRAINT pk_submission_sketches PRIMARY KEY (id), 
	CONSTRAINT fk_submission_sketches_id FOREIGN KEY(id) REFERENCES submissions (id) ON DELETE CASCADE
);
INSERT INTO "submission_sketches" VALUES('F1',X'108B18B48E74AAB32F20CF88F6D7459AB66B4DD39A3E9FC76FF35398C7EB3BCD');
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
INSERT INTO "submissions" VALUES('2401.00001',0,'2024-10-01 00:00:00.000000','2024-10-20 00:00:00.000000','2024-10-15 00:00:00.000000','F1','ICLR.cc/2025/Conference','Predicting coastal tides from sparse gauges','We predict tides at ten ports.','[]','','/pdf/aa.pdf','Accept (Poster)','accepted','poster','2401.00001',NULL,'title');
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
INSERT INTO "tables" VALUES('2401.00001v1','2401.00001v1/s1',0,0,'2401.00001v1/t0','Fit.','fit','1','[["a","1"]]','[]','Fit.','\begin{table}\caption{Fit.}\label{fit}\begin{tabular}{ll}a & 1\end{tabular}\end{table}',NULL,'[]');
INSERT INTO "tables" VALUES('2401.00001v2','2401.00001v2/s1',0,0,'2401.00001v2/t0','Fit.','fit','1','[["a","1"]]','[]','Fit.','\begin{table}\caption{Fit.}\label{fit}\begin{tabular}{ll}a & 1\end{tabular}\end{table}',NULL,'[]');
INSERT INTO "tables" VALUES('pt-9c2714273420','pt-9c2714273420/s1',0,0,'pt-9c2714273420/t0','Fit.','fit','1','[["a","1"]]','[]','Fit.','\begin{table}\caption{Fit.}\label{fit}\begin{tabular}{ll}a & 1\end{tabular}\end{table}',NULL,'[]');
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
INSERT INTO "version_authors" VALUES('2401.00001v1','~Ada_Quill1',0,'Ada Quill',NULL);
INSERT INTO "version_authors" VALUES('2401.00001v1','2401.00001/boreed1',1,'Bo Reed',NULL);
INSERT INTO "version_authors" VALUES('2401.00001v2','~Ada_Quill1',0,'Ada Quill',NULL);
INSERT INTO "version_authors" VALUES('2401.00001v2','2401.00001/boreed1',1,'Bo Reed',NULL);
INSERT INTO "version_authors" VALUES('pt-9c2714273420','pt-9c2714273420/adaquill1',0,'Ada Quill',NULL);
INSERT INTO "version_authors" VALUES('pt-9c2714273420','pt-9c2714273420/boreed1',1,'Bo Reed',NULL);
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
INSERT INTO "versions" VALUES('2401.00001',NULL,0,1,NULL,'2024-01-31 00:00:00.000000',NULL,'2401.00001v1','Predicting coastal tides from sparse gauges','We predict tides.','latex','b0b71d4c094c10523e1192743ba4012b','[{"name":"Ada Quill","affiliations":[]},{"name":"Bo Reed","affiliations":[]}]','[]','[]','','','',NULL,1);
INSERT INTO "versions" VALUES('2401.00001',NULL,0,2,NULL,'2026-03-04 09:00:00.000000',NULL,'2401.00001v2','Predicting coastal tides from sparse gauges','We predict tides.','latex','c0b30f36d1abd6fb59659a4dd4a61b69','[{"name":"Ada Quill","affiliations":[]},{"name":"Bo Reed","affiliations":[]}]','[]','[]','','','',NULL,1);
INSERT INTO "versions" VALUES(NULL,'F1',0,NULL,NULL,'2024-10-01 00:00:00.000000',NULL,'E1','Predicting coastal tides from sparse gauges','We predict tides.','','/pdf/00.pdf','[]','[]','[]','','','',NULL,0);
INSERT INTO "versions" VALUES(NULL,'F1',0,NULL,NULL,'2024-10-10 00:00:00.000000',NULL,'E2','Predicting coastal tides from sparse gauges','We predict tides at ten ports.','','/pdf/aa.pdf','[]','[]','[]','','','',NULL,0);
INSERT INTO "versions" VALUES(NULL,'F1',0,NULL,NULL,'2024-10-20 00:00:00.000000',NULL,'F1','Predicting coastal tides from sparse gauges','We predict tides at ten ports.','','/pdf/aa.pdf','[]','[]','[]','','','',NULL,0);
INSERT INTO "versions" VALUES('pt-9c2714273420',NULL,0,NULL,NULL,'2026-03-04 09:00:00.000000',NULL,'pt-9c2714273420','Notes on unseen eddies','We predict tides.','latex','260548e5bb106a3b3c63da01384ff5e0','[{"name":"Ada Quill","affiliations":[]},{"name":"Bo Reed","affiliations":[]}]','[]','[]','','','',NULL,0);
CREATE TABLE web_secrets (
	reader_id INTEGER NOT NULL, 
	hash TEXT NOT NULL, 
	made_at DATETIME NOT NULL, 
	CONSTRAINT pk_web_secrets PRIMARY KEY (reader_id), 
	CONSTRAINT uq_web_secrets_hash UNIQUE (hash), 
	CONSTRAINT fk_web_secrets_reader_id FOREIGN KEY(reader_id) REFERENCES readers (id)
);
INSERT INTO "web_secrets" VALUES(2,'99001afbdbb13b7cef33073cd59b3876ccf21a5e6972e743ea1a7a52100e6475','2026-03-04 09:00:00.000000');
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
INSERT INTO "works" VALUES('lee-lunar-forces-cf4e',0,'Lunar forces','["Ann Lee"]',2020,'2001.00010','',NULL,'2024-01-31 00:00:00.000000','','2024-01-31 00:00:00.000000','2024-01-31 00:00:00.000000',NULL,NULL);
INSERT INTO "works" VALUES('marsh-silt-its-slow-e2f9',0,'Silt and its slow travels','["Di Marsh"]',2019,'','10.5555/silt.1',NULL,'2024-01-31 00:00:00.000000','','2024-01-31 00:00:00.000000',NULL,'2024-01-31 00:00:00.000000',NULL);
INSERT INTO "works" VALUES('fenn-wind-surges-narrow-759d',0,'Wind surges in narrow northern estuaries','["Cy Fenn"]',2021,'','',NULL,'2024-01-31 00:00:00.000000','','2024-01-31 00:00:00.000000',NULL,NULL,NULL);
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
CREATE INDEX ix_submissions_venue ON submissions (venue);
CREATE INDEX ix_submissions_paper_id ON submissions (paper_id);
CREATE INDEX ix_submissions_arxiv_id ON submissions (arxiv_id);
CREATE INDEX ix_versions_submission_id ON versions (submission_id);
CREATE INDEX ix_versions_paper_id ON versions (paper_id);
CREATE INDEX ix_sections_parent_id ON sections (parent_id);
CREATE INDEX ix_sections_version_id ON sections (version_id);
CREATE INDEX ix_paragraphs_version_id ON paragraphs (version_id);
CREATE INDEX ix_paragraphs_section_id ON paragraphs (section_id);
CREATE INDEX ix_figures_section_id ON figures (section_id);
CREATE INDEX ix_figures_version_id ON figures (version_id);
CREATE INDEX ix_tables_section_id ON tables (section_id);
CREATE INDEX ix_tables_version_id ON tables (version_id);
CREATE INDEX ix_citations_doi ON citations (doi);
CREATE INDEX ix_citations_paper_id ON citations (paper_id);
CREATE INDEX ix_citations_arxiv_id ON citations (arxiv_id);
CREATE INDEX ix_citations_version_id ON citations (version_id);
CREATE INDEX ix_citations_title_key ON citations (title_key);
CREATE INDEX ix_reviews_parent_id ON reviews (parent_id);
CREATE INDEX ix_reviews_submission_id ON reviews (submission_id);
CREATE INDEX ix_revisions_after_id ON revisions (after_id);
CREATE INDEX ix_revisions_before_id ON revisions (before_id);
CREATE INDEX ix_revisions_submission_id ON revisions (submission_id);
CREATE INDEX ix_changes_before_id ON changes (before_id);
CREATE INDEX ix_changes_revision_id ON changes (revision_id);
CREATE INDEX ix_changes_after_id ON changes (after_id);
CREATE INDEX ix_version_authors_author_id ON version_authors (author_id);
CREATE INDEX ix_version_categories_category_id ON version_categories (category_id);
CREATE INDEX ix_paragraph_citations_citation_id ON paragraph_citations (citation_id);
CREATE INDEX ix_paragraph_figures_figure_id ON paragraph_figures (figure_id);
CREATE INDEX ix_paragraph_tables_table_id ON paragraph_tables (table_id);
CREATE INDEX ix_paragraph_references_section_id ON paragraph_references (section_id);
CREATE INDEX ix_submission_authors_author_id ON submission_authors (author_id);
CREATE INDEX ix_revision_reviews_review_id ON revision_reviews (review_id);
CREATE INDEX ix_jobs_state ON jobs (state);
CREATE INDEX ix_jobs_version_id ON jobs (version_id);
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
CREATE INDEX ix_spellings_by_place ON spellings (by_place);
CREATE INDEX ix_spellings_by_opening ON spellings (by_opening);
CREATE INDEX ix_spellings_by_title ON spellings (by_title);
CREATE INDEX ix_spellings_doi ON spellings (doi);
CREATE INDEX ix_spellings_by_ending ON spellings (by_ending);
CREATE INDEX ix_spellings_arxiv_id ON spellings (arxiv_id);
CREATE INDEX ix_spellings_work_id ON spellings (work_id);
CREATE INDEX ix_spellings_paper_id ON spellings (paper_id);
CREATE INDEX ix_former_works_work_id ON former_works (work_id);
CREATE INDEX ix_figure_citations_citation_id ON figure_citations (citation_id);
CREATE INDEX ix_table_citations_citation_id ON table_citations (citation_id);
CREATE INDEX ix_author_keys_waiting_key ON author_keys (waiting, "key");
CREATE INDEX ix_author_keys_key ON author_keys ("key");
CREATE INDEX ix_former_authors_author_id ON former_authors (author_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('listings',18);
INSERT INTO "sqlite_sequence" VALUES('events',9);
INSERT INTO "sqlite_sequence" VALUES('channels',1);
INSERT INTO "sqlite_sequence" VALUES('shares',2);
COMMIT;
