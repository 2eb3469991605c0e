BEGIN TRANSACTION;
CREATE TABLE about (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;
INSERT INTO "about" VALUES('czech_from','cs.ttl.gz');
INSERT INTO "about" VALUES('descriptors_from','desc2027.gz');
INSERT INTO "about" VALUES('format','1');
CREATE TABLE actions (action TEXT, concept INTEGER, PRIMARY KEY (action, concept)) WITHOUT ROWID;
INSERT INTO "actions" VALUES('D000001',1);
CREATE TABLE concepts (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE, heading TEXT, trees TEXT, is_medicine INTEGER,
    parents TEXT, actions TEXT, entry_terms TEXT, synonyms TEXT, czech TEXT);
INSERT INTO "concepts" VALUES(0,'D000001','Calming Agents','D27.505',0,'','','δ-Soothers','chill pills','uklidňující látky');
INSERT INTO "concepts" VALUES(1,'C000002','calmol','D27.505',1,'D000001','D000001','','','');
CREATE TABLE czech (key TEXT, rank INTEGER, concept INTEGER, PRIMARY KEY (key, rank, concept)) WITHOUT ROWID;
INSERT INTO "czech" VALUES('uklidnujici latky',0,0);
CREATE TABLE filed (parent TEXT, concept INTEGER, PRIMARY KEY (parent, concept)) WITHOUT ROWID;
INSERT INTO "filed" VALUES('D000001',1);
CREATE TABLE names (
    key TEXT, rank INTEGER, concept INTEGER, name TEXT, use INTEGER,
    PRIMARY KEY (key, rank, concept, name)) WITHOUT ROWID;
INSERT INTO "names" VALUES('calming agent ',0,0,'Calming Agents',0);
INSERT INTO "names" VALUES('calmol ',2,1,'calmol',0);
INSERT INTO "names" VALUES('chill pill ',4,0,'chill pills',0);
INSERT INTO "names" VALUES('δ soother ',1,0,'δ-Soothers',0);
CREATE TABLE trees (tree TEXT, concept INTEGER, PRIMARY KEY (tree, concept)) WITHOUT ROWID;
INSERT INTO "trees" VALUES('D27.505',0);
CREATE TABLE words (
    word TEXT, length INTEGER, name INTEGER, concept INTEGER, PRIMARY KEY (word, length, name)) WITHOUT ROWID;
INSERT INTO "words" VALUES('agent',2,0,0);
INSERT INTO "words" VALUES('calming',2,0,0);
INSERT INTO "words" VALUES('chill',2,1,0);
INSERT INTO "words" VALUES('pill',2,1,0);
INSERT INTO "words" VALUES('soother',2,2,0);
INSERT INTO "words" VALUES('δ',2,2,0);
COMMIT;
