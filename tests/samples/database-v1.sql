BEGIN TRANSACTION;
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('1');
CREATE TABLE chunks (
	game_id TEXT NOT NULL, 
	first INTEGER NOT NULL, 
	size INTEGER NOT NULL, 
	actions TEXT NOT NULL, 
	movers TEXT NOT NULL, 
	PRIMARY KEY (game_id, first)
);
INSERT INTO "chunks" VALUES('TUHKm5UKt74nMnd-',0,4,'"up","up","up","up"','[["person",4]]');
INSERT INTO "chunks" VALUES('Cj6wTt-G617sL58Z',0,9,'0,3,5,4,7,1,6,2,8','[["random",9]]');
INSERT INTO "chunks" VALUES('cudBbG2mpdOYZoi6',0,5,'"up","down","up","up","up"','[["person",5]]');
CREATE TABLE games (
	id TEXT NOT NULL, 
	game TEXT NOT NULL, 
	start TEXT NOT NULL, 
	settings TEXT NOT NULL, 
	kind TEXT NOT NULL, 
	visitor TEXT, 
	guest TEXT, 
	opponent TEXT, 
	nickname TEXT, 
	outcome TEXT, 
	rules_version INTEGER NOT NULL, 
	seat INTEGER NOT NULL, 
	seed BIGINT NOT NULL, 
	score BIGINT NOT NULL, 
	moves BIGINT NOT NULL, 
	conduct JSON NOT NULL, 
	ranked BOOLEAN NOT NULL, 
	finished FLOAT, 
	PRIMARY KEY (id)
);
INSERT INTO "games" VALUES('TUHKm5UKt74nMnd-','snake','{"width":6,"height":6,"body":[[3,3],[3,2],[3,1]],"apple":[1,5],"score":0,"crash":null,"moves":0,"idle_moves":0,"draws":1}','{"height": 6, "start_length": 3, "width": 6}','human','020a86445c850caff6c4e060e1abd000',NULL,NULL,'Zoë','loss',1,0,4840243249933231,0,4,'{"own_start": false, "chosen_seed": false, "rewound": false, "advised": false, "by_person": true, "changed_opponent": false, "agents": []}',1,1.79820027595103573798e+09);
INSERT INTO "games" VALUES('Cj6wTt-G617sL58Z','tictactoe','{"cells":"_________","player":"X","moves":0,"idle_moves":0,"draws":0}','{"first": "X"}','ai','020a86445c850caff6c4e060e1abd000',NULL,'random','Zoë','win',1,0,7451330985759658,0,9,'{"own_start": false, "chosen_seed": false, "rewound": false, "advised": true, "by_person": false, "changed_opponent": false, "agents": ["random"]}',1,1.79820027756119203568e+09);
INSERT INTO "games" VALUES('cudBbG2mpdOYZoi6','2048','{"board":[[0,0,2,0],[0,0,0,0],[0,0,0,0],[0,2,0,0]],"score":0,"moves":0,"idle_moves":0,"draws":2}','{}','human','020a86445c850caff6c4e060e1abd000',NULL,NULL,NULL,NULL,1,0,6900371903097394,8,5,'{"own_start": false, "chosen_seed": false, "rewound": false, "advised": false, "by_person": true, "changed_opponent": false, "agents": []}',0,NULL);
CREATE TABLE positions (
	id TEXT NOT NULL, 
	game TEXT NOT NULL, 
	position TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "positions" VALUES('de769b7fc9c5c332','2048','{"board":[[2,4,2,4],[0,0,2,0],[0,0,0,0],[0,0,0,0]],"score":8,"moves":5,"idle_moves":0,"draws":7}');
CREATE TABLE rooms (
	id TEXT NOT NULL, 
	game_id TEXT NOT NULL, 
	visitor TEXT NOT NULL, 
	invite TEXT, 
	setup JSON NOT NULL, 
	updated FLOAT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "rooms" VALUES('XvtdJFWkrW-V-bhn','TUHKm5UKt74nMnd-','020a86445c850caff6c4e060e1abd000',NULL,'{"seating": {"host": {"visitor": "020a86445c850caff6c4e060e1abd000", "seat": 0, "agent": "champion", "ai": false, "token": "l5mYzJ9UVaGTVRNEq3oXIr_XU1lPo7fY"}, "opponent": null, "guest": null, "invite": null, "wins": [0, 0], "draws": 0}, "speed": 1, "index": null}',1.79820027602805018428e+09);
INSERT INTO "rooms" VALUES('_7QrV05z8JP1jKcO','Cj6wTt-G617sL58Z','020a86445c850caff6c4e060e1abd000',NULL,'{"seating": {"host": {"visitor": "020a86445c850caff6c4e060e1abd000", "seat": 0, "agent": "random", "ai": true, "token": "1RiQgylTSG4hUIQtght5wb_O20wn-WV_"}, "opponent": "random", "guest": null, "invite": null, "wins": [1, 0], "draws": 0}, "speed": "turbo", "index": null}',1.79820027764568829541e+09);
INSERT INTO "rooms" VALUES('-Iw_dS_Psm9e-j85','cudBbG2mpdOYZoi6','020a86445c850caff6c4e060e1abd000',NULL,'{"seating": {"host": {"visitor": "020a86445c850caff6c4e060e1abd000", "seat": 0, "agent": "champion", "ai": false, "token": "BTlthaDBLYUTbVbrGl6-zCGoAU7_QaGG"}, "opponent": null, "guest": null, "invite": null, "wins": [0, 0], "draws": 0}, "speed": 1, "index": null}',1.79820027786915349965e+09);
CREATE TABLE visitors (
	id TEXT NOT NULL, 
	nickname TEXT NOT NULL, 
	PRIMARY KEY (id)
);
INSERT INTO "visitors" VALUES('020a86445c850caff6c4e060e1abd000','Zoë');
CREATE INDEX games_by_visitor ON games (visitor, finished);
CREATE INDEX games_by_guest ON games (guest, finished);
CREATE INDEX games_by_score ON games (game, ranked, score);
CREATE INDEX rooms_by_visitor ON rooms (visitor, updated);
CREATE INDEX rooms_by_invite ON rooms (invite);
COMMIT;
