-- What reading makes of each layout. These tables need no migrations: they are made anew when the rules change.
-- A line "order:" says how the rows of pages that are written together are sorted; see schema.in_order.

CREATE TABLE layouts (
    layout_id BIGINT NOT NULL,   -- rises with each new layout, so that a scan can skip by it
    text BLOB NOT NULL           -- all the page's text in UTF-8; a blob, because slicing one takes constant time
);

-- The rendered elements.
-- order: x1, text_key, tag, layout_id, box_id
CREATE TABLE layout_boxes (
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
    short_text VARCHAR,          -- its text, if that is short enough to keep twice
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
    -- `next` takes nothing that starts past these edges, such as those of an empty cell.
    stop_left INTEGER, stop_right INTEGER, stop_above INTEGER, stop_below INTEGER,
    id VARCHAR,
    class VARCHAR,               -- with single spaces
    href VARCHAR,
    src VARCHAR,
    attrs_id INTEGER NOT NULL
);

-- Each different set of attributes that a page's boxes have, of whatever source.
CREATE TABLE layout_attributes (
    layout_id BIGINT NOT NULL,
    attrs_id INTEGER NOT NULL,
    attrs MAP(VARCHAR, VARCHAR) NOT NULL  -- all but id and class
);

-- Phrases, and their parts.
-- order: x1, text_key, layout_id, phrase_id
CREATE TABLE layout_phrases (
    layout_id BIGINT NOT NULL,
    phrase_id INTEGER NOT NULL,  -- reading order, from 0
    kind TINYINT NOT NULL,       -- 0 a phrase, 1 a lead-in of one, 2 another part of one
    whole_id INTEGER NOT NULL,   -- the phrase that it is, or is part of
    line INTEGER NOT NULL,       -- shared by phrases that start side by side
    box_id INTEGER NOT NULL,     -- the innermost element that holds it
    text VARCHAR NOT NULL,
    text_key BIGINT NOT NULL,
    label TINYINT NOT NULL,      -- 0 no label, 1 a label to an anchor of the same look, 2 always a label
    look INTEGER NOT NULL,       -- equal for readings of one page that are styled alike
    replaced BOOLEAN NOT NULL,   -- it is struck out for another value, so `next` passes over it
    flow_id INTEGER NOT NULL,    -- the order in which the text flows, down one column before the next
    opening VARCHAR NOT NULL,    -- what Markdown puts before it: a space or line breaks, and a bullet or #
    is_link BOOLEAN NOT NULL,    -- whether its Markdown is [text](href)
    other_markdown VARCHAR USING COMPRESSION zstd,  -- null where it is that, or just its text
    x1 INTEGER NOT NULL, y1 INTEGER NOT NULL, x2 INTEGER NOT NULL, y2 INTEGER NOT NULL,
    slot_x1 INTEGER NOT NULL, slot_y1 INTEGER NOT NULL, slot_x2 INTEGER NOT NULL, slot_y2 INTEGER NOT NULL,
    -- The phrase_id that `next Text(*)` gives in each direction.
    next_right_of INTEGER, next_left_of INTEGER, next_below INTEGER, next_above INTEGER,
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
    stop_left INTEGER, stop_right INTEGER, stop_above INTEGER, stop_below INTEGER,
    tag VARCHAR NOT NULL,
    tags VARCHAR NOT NULL,       -- of every element that holds only it, with single spaces
    id VARCHAR,
    class VARCHAR,
    href VARCHAR,
    src VARCHAR,
    attrs_id INTEGER NOT NULL
);

-- Each value with a label, and each part of a record.
-- order: label, x1, text_key, layout_id, field_id
CREATE TABLE layout_fields (
    layout_id BIGINT NOT NULL,
    field_id INTEGER NOT NULL,   -- reading order, from 1
    label VARCHAR,               -- as shown, with stacked headings joined; null for a part that has no label
    labels VARCHAR[] NOT NULL,   -- each of its labels, folded
    stems VARCHAR[] NOT NULL,    -- the same, without a full stop or a plural
    row_heading VARCHAR,
    row_key BIGINT,              -- hash of the folded row_heading
    own BOOLEAN NOT NULL,        -- whether it is the page's own
    record_id INTEGER,           -- the innermost record that holds it
    is_link BOOLEAN NOT NULL,    -- whether its Markdown is [text](href)
    other_markdown VARCHAR USING COMPRESSION zstd,  -- null where it is that, or just its text
    parts_figures BOOLEAN NOT NULL,
    text VARCHAR,                -- null for a picture, or a link without text
    text_key BIGINT NOT NULL,
    x1 INTEGER NOT NULL, y1 INTEGER NOT NULL, x2 INTEGER NOT NULL, y2 INTEGER NOT NULL,
    slot_x1 INTEGER NOT NULL, slot_y1 INTEGER NOT NULL, slot_x2 INTEGER NOT NULL, slot_y2 INTEGER NOT NULL,
    box_id INTEGER NOT NULL,     -- this and last_id bound the elements that hold it
    last_id INTEGER NOT NULL,
    table_first INTEGER NOT NULL, table_last INTEGER NOT NULL,
    stop_left INTEGER, stop_right INTEGER, stop_above INTEGER, stop_below INTEGER,
    bold BOOLEAN NOT NULL, struck BOOLEAN NOT NULL, font_size DOUBLE NOT NULL, color VARCHAR NOT NULL, lang VARCHAR,
    layer INTEGER NOT NULL, pane INTEGER NOT NULL, scrolled_out BOOLEAN NOT NULL,
    tag VARCHAR NOT NULL, tags VARCHAR NOT NULL, id VARCHAR, class VARCHAR, href VARCHAR, src VARCHAR,
    attrs_id INTEGER NOT NULL
);

-- order: main, stems, x1, text_key, layout_id, record_id
CREATE TABLE layout_records (
    layout_id BIGINT NOT NULL,
    record_id INTEGER NOT NULL,  -- reading order, from 1
    list_id INTEGER NOT NULL,    -- from 1
    table_id INTEGER,            -- from 1; null unless it is a table's row
    main BOOLEAN NOT NULL,
    labels VARCHAR[] NOT NULL,   -- those that its list has, folded
    stems VARCHAR[] NOT NULL,
    parts_figures BOOLEAN NOT NULL,
    text VARCHAR,                -- null for a picture, or a link without text
    text_key BIGINT NOT NULL,
    x1 INTEGER NOT NULL, y1 INTEGER NOT NULL, x2 INTEGER NOT NULL, y2 INTEGER NOT NULL,
    box_id INTEGER NOT NULL,     -- this and last_id bound the elements that hold it
    last_id INTEGER NOT NULL,
    table_first INTEGER NOT NULL, table_last INTEGER NOT NULL,
    stop_left INTEGER, stop_right INTEGER, stop_above INTEGER, stop_below INTEGER,
    bold BOOLEAN NOT NULL, struck BOOLEAN NOT NULL, font_size DOUBLE NOT NULL, color VARCHAR NOT NULL, lang VARCHAR,
    layer INTEGER NOT NULL, pane INTEGER NOT NULL, scrolled_out BOOLEAN NOT NULL,
    tag VARCHAR NOT NULL, tags VARCHAR NOT NULL, id VARCHAR, class VARCHAR, href VARCHAR, src VARCHAR,
    attrs_id INTEGER NOT NULL
);

CREATE TABLE layout_sections (
    layout_id BIGINT NOT NULL,
    section_id INTEGER NOT NULL, -- reading order, from 1
    heading VARCHAR NOT NULL,
    labels VARCHAR[] NOT NULL,   -- its heading, folded
    stems VARCHAR[] NOT NULL,
    parts_figures BOOLEAN NOT NULL,
    text VARCHAR NOT NULL USING COMPRESSION zstd,
    text_key BIGINT NOT NULL,
    x1 INTEGER NOT NULL, y1 INTEGER NOT NULL, x2 INTEGER NOT NULL, y2 INTEGER NOT NULL,
    box_id INTEGER NOT NULL,     -- this and last_id bound the elements that hold it
    last_id INTEGER NOT NULL,
    table_first INTEGER NOT NULL, table_last INTEGER NOT NULL,
    stop_left INTEGER, stop_right INTEGER, stop_above INTEGER, stop_below INTEGER,
    bold BOOLEAN NOT NULL, struck BOOLEAN NOT NULL, font_size DOUBLE NOT NULL, color VARCHAR NOT NULL, lang VARCHAR,
    layer INTEGER NOT NULL, pane INTEGER NOT NULL, scrolled_out BOOLEAN NOT NULL,
    tag VARCHAR NOT NULL, tags VARCHAR NOT NULL, id VARCHAR, class VARCHAR, href VARCHAR, src VARCHAR,
    attrs_id INTEGER NOT NULL
);

-- The answers to field("X"), r["X"] and r[2]. At most one row of an owner answers any one label.
-- order: owner_kind, stem, position, layout_id, owner_id
CREATE TABLE layout_labels (
    layout_id BIGINT NOT NULL,
    owner_kind TINYINT NOT NULL, -- 0 the page, 1 a record, 2 a section
    owner_id INTEGER NOT NULL,   -- 0 for the page
    label VARCHAR,               -- folded; null for a position
    stem VARCHAR,
    -- The owner's labels with this stem, if it has several. A row with no label then answers any other spelling.
    spellings VARCHAR[],
    position INTEGER,            -- its column in the owner's list, from 1; 0 for the title that a table's row is under
    value_count TINYINT NOT NULL, -- how many different values claim it, up to 2
    rivals VARCHAR[],            -- their texts, if that is 2
    field_id INTEGER,            -- the value, if that is 1
    text VARCHAR, lang VARCHAR, parts_figures BOOLEAN  -- of that field, so that most queries need no join
);

CREATE TABLE layout_lists (
    layout_id BIGINT NOT NULL,
    list_id INTEGER NOT NULL,
    main BOOLEAN NOT NULL,
    size INTEGER NOT NULL,       -- in records
    links INTEGER NOT NULL,      -- how many of them have a main link
    more_links BOOLEAN NOT NULL, -- whether a cell of theirs has several
    stems VARCHAR[] NOT NULL,    -- of the labels that it has
    heading VARCHAR,             -- of the section that it starts in
    first_text VARCHAR           -- how its first record starts
);

-- The like parts of a list's records.
CREATE TABLE layout_columns (
    layout_id BIGINT NOT NULL,
    list_id INTEGER NOT NULL,
    position INTEGER,            -- as in layout_labels; null for a label that shares its line with others
    name VARCHAR,                -- its label, if it has one
    by_label BOOLEAN NOT NULL,   -- whether that label finds just this part in every record
    look VARCHAR NOT NULL,       -- how most of its parts are drawn, by which it is known on another page
    -- How many records have there a text, their main link, another link, and a picture.
    texts INTEGER NOT NULL, main_links INTEGER NOT NULL, other_links INTEGER NOT NULL, pictures INTEGER NOT NULL
);

CREATE TABLE layout_tables (
    layout_id BIGINT NOT NULL,
    table_id INTEGER NOT NULL,   -- reading order, from 1
    list_id INTEGER,             -- of its rows, which like tables share; null if it has none
    row_count INTEGER NOT NULL,  -- of data
    column_count INTEGER NOT NULL,
    title VARCHAR,
    notes VARCHAR,
    headings VARCHAR[] NOT NULL  -- its first row of them
);

CREATE TABLE layout_cells (
    layout_id BIGINT NOT NULL,
    table_id INTEGER NOT NULL,
    cell_id INTEGER NOT NULL,    -- from 1 in each table
    row_index INTEGER NOT NULL, column_index INTEGER NOT NULL,  -- of its first place, from 0
    row_span INTEGER NOT NULL, column_span INTEGER NOT NULL,
    is_heading BOOLEAN NOT NULL,
    text VARCHAR,
    href VARCHAR,
    x1 INTEGER NOT NULL, y1 INTEGER NOT NULL, x2 INTEGER NOT NULL, y2 INTEGER NOT NULL
);

-- What meta() and embedded() look up. A key has a row for each different value.
CREATE TABLE layout_metadata (
    layout_id BIGINT NOT NULL,
    type VARCHAR,                -- null for a <meta>
    path VARCHAR NOT NULL,       -- the name of a <meta>, or properties joined by points
    lookup_key VARCHAR NOT NULL, -- both, in lower case
    text VARCHAR                 -- null where one of several items has no value
);
