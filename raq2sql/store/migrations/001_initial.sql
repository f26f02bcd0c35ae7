-- These are the rows that every reader sees. A store file packs elements, runs and readings behind views
-- (raq2sql/storage/packing.py).

-- One row: the number of the last file of this folder that was applied.
CREATE TABLE raq2sql_version (version INTEGER NOT NULL);

CREATE TABLE snapshots (
    snapshot_id VARCHAR NOT NULL,
    page VARCHAR NOT NULL,
    captured_at TIMESTAMP NOT NULL,
    layout_id BIGINT,
    error VARCHAR,
    url VARCHAR,
    final_url VARCHAR,
    redirected BOOLEAN NOT NULL,
    http_status INTEGER,
    title VARCHAR,
    lang VARCHAR,
    viewport_width INTEGER,
    viewport_height INTEGER,
    locale VARCHAR,
    timezone VARCHAR,
    browser VARCHAR,
    warnings VARCHAR[] NOT NULL
);
COMMENT ON TABLE snapshots IS 'One row for each attempt to capture a page';
COMMENT ON COLUMN snapshots.snapshot_id IS 'Unique across machines';
COMMENT ON COLUMN snapshots.page IS 'The URL asked for, the file''s absolute path, or the name given';
COMMENT ON COLUMN snapshots.captured_at IS 'When it was captured, in UTC';
COMMENT ON COLUMN snapshots.layout_id IS 'What the page showed, shared by snapshots that saw the same; null if the capture failed';
COMMENT ON COLUMN snapshots.error IS 'Why the capture failed; null if it did not';
COMMENT ON COLUMN snapshots.url IS 'The address asked for';
COMMENT ON COLUMN snapshots.final_url IS 'The address reached';
COMMENT ON COLUMN snapshots.redirected IS 'Whether the capture ended at another page';
COMMENT ON COLUMN snapshots.http_status IS 'The status of the response; null for a file';
COMMENT ON COLUMN snapshots.title IS 'The document''s title';
COMMENT ON COLUMN snapshots.lang IS 'The document''s language';
COMMENT ON COLUMN snapshots.viewport_width IS 'The window''s width, in CSS pixels';
COMMENT ON COLUMN snapshots.viewport_height IS 'The window''s height, in CSS pixels';
COMMENT ON COLUMN snapshots.locale IS 'The browser''s locale';
COMMENT ON COLUMN snapshots.timezone IS 'The browser''s time zone';
COMMENT ON COLUMN snapshots.browser IS 'The browser''s version';
COMMENT ON COLUMN snapshots.warnings IS 'What may make this capture differ from what a reader saw';

-- Images are cut up, because DuckDB reads 2,048 values at a time, and so many whole ones would fill its memory.
CREATE TABLE screenshot_parts (
    snapshot_id VARCHAR NOT NULL,
    part INTEGER NOT NULL,
    bytes BLOB NOT NULL USING COMPRESSION uncompressed
);

CREATE TABLE layouts (
    layout_id BIGINT NOT NULL,   -- rises with each new layout, so that a scan can skip by it
    digest VARCHAR NOT NULL,
    text BLOB NOT NULL           -- all the page's text in UTF-8; a blob, because slicing one takes constant time
);

CREATE TABLE elements (
    layout_id BIGINT NOT NULL,
    box_id INTEGER NOT NULL,     -- document order, from 0
    parent INTEGER NOT NULL,     -- -1 for the root
    last_id INTEGER NOT NULL,    -- its last descendant, or itself
    twin_id INTEGER NOT NULL,    -- shared by nested boxes with the same rectangle and text
    tag VARCHAR NOT NULL,
    display VARCHAR NOT NULL,
    x1 INTEGER NOT NULL, y1 INTEGER NOT NULL, x2 INTEGER NOT NULL, y2 INTEGER NOT NULL,
    text_start INTEGER NOT NULL, -- bytes of layouts.text before its text
    text_length INTEGER NOT NULL,
    text_key BIGINT NOT NULL,    -- hash of the folded text
    parts_figures BOOLEAN NOT NULL, -- a space between digits in its text stands for a cell's or a line's end
    bold BOOLEAN NOT NULL,
    struck BOOLEAN NOT NULL,
    font_size DOUBLE NOT NULL,
    color VARCHAR NOT NULL,
    rtl BOOLEAN NOT NULL,
    lang VARCHAR,
    layer INTEGER NOT NULL,
    pane INTEGER NOT NULL,
    scrolled_out BOOLEAN NOT NULL,
    table_first INTEGER NOT NULL, -- the box ids of the table or list that it heads
    table_last INTEGER NOT NULL,
    id VARCHAR,
    class VARCHAR,               -- with single spaces
    href VARCHAR,
    src VARCHAR,
    attrs MAP(VARCHAR, VARCHAR) NOT NULL  -- all but id and class
);

CREATE TABLE runs (
    layout_id BIGINT NOT NULL,
    box_id INTEGER NOT NULL,
    text_start INTEGER NOT NULL,
    text_length INTEGER NOT NULL,
    gap TINYINT NOT NULL,
    x1 INTEGER NOT NULL, y1 INTEGER NOT NULL, x2 INTEGER NOT NULL, y2 INTEGER NOT NULL,
    -- Null for a run of one line.
    first_x1 INTEGER, first_x2 INTEGER, first_y2 INTEGER, last_x1 INTEGER, last_x2 INTEGER, last_y1 INTEGER
);

-- Every reading of the page's text: phrases, their parts, and the empty places where a value could stand.
CREATE TABLE readings (
    layout_id BIGINT NOT NULL,
    phrase_id INTEGER NOT NULL,  -- reading order, from 0
    kind TINYINT NOT NULL,       -- 0 a phrase, 1 a lead-in of one, 2 another part of one, 3 an empty place
    whole_id INTEGER NOT NULL,   -- the phrase that it is, or is part of
    line INTEGER NOT NULL,       -- shared by phrases that start side by side
    box_id INTEGER NOT NULL,     -- the innermost element that holds it
    text VARCHAR NOT NULL,
    text_key BIGINT NOT NULL,
    label TINYINT NOT NULL,      -- 0 no label, 1 a label to an anchor of the same look, 2 always a label
    look INTEGER NOT NULL,       -- equal for readings of one page that are styled alike
    x1 INTEGER NOT NULL, y1 INTEGER NOT NULL, x2 INTEGER NOT NULL, y2 INTEGER NOT NULL,
    slot_x1 INTEGER NOT NULL, slot_y1 INTEGER NOT NULL, slot_x2 INTEGER NOT NULL, slot_y2 INTEGER NOT NULL,
    -- The edges that face its neighbours on a line.
    left_x INTEGER NOT NULL, left_y1 INTEGER NOT NULL, left_y2 INTEGER NOT NULL,
    right_x INTEGER NOT NULL, right_y1 INTEGER NOT NULL, right_y2 INTEGER NOT NULL,
    bold BOOLEAN NOT NULL,
    struck BOOLEAN NOT NULL,
    font_size DOUBLE NOT NULL,
    color VARCHAR NOT NULL,
    lang VARCHAR,
    layer INTEGER NOT NULL,
    pane INTEGER NOT NULL,
    scrolled_out BOOLEAN NOT NULL,
    table_first INTEGER NOT NULL,
    table_last INTEGER NOT NULL,
    tag VARCHAR NOT NULL,
    tags VARCHAR NOT NULL,       -- of every element that holds only it, with single spaces
    id VARCHAR,
    class VARCHAR,
    href VARCHAR,
    src VARCHAR,
    attrs MAP(VARCHAR, VARCHAR) NOT NULL
);

-- A cache: the text right of the first reading of each text of a page, as `next` and `nearest` pick it.
-- A step that changes readings, or what those picks mean, must empty both tables.
CREATE TABLE label_values (
    layout_id BIGINT NOT NULL,
    text_key BIGINT NOT NULL,    -- of the label
    is_next BOOLEAN NOT NULL,
    is_nearest BOOLEAN NOT NULL,
    phrase_id INTEGER NOT NULL,  -- this and what follows are the value's
    text VARCHAR NOT NULL,
    lang VARCHAR
);
CREATE TABLE cached_layouts (layout_id BIGINT NOT NULL, is_covered BOOLEAN NOT NULL);
