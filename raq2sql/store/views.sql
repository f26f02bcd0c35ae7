-- The documented views. They hold no data, so they are made anew after each migration, and over Parquet.

CREATE OR REPLACE VIEW latest_snapshots AS
SELECT snapshot_id, page, captured_at, layout_id
FROM snapshots
WHERE layout_id IS NOT NULL
QUALIFY row_number() OVER (PARTITION BY page ORDER BY captured_at DESC, snapshot_id DESC) = 1;

COMMENT ON VIEW latest_snapshots IS 'One row for each page that has a good snapshot: what a query reads by default';
COMMENT ON COLUMN latest_snapshots.snapshot_id IS 'Its latest good snapshot';
COMMENT ON COLUMN latest_snapshots.page IS 'The page';
COMMENT ON COLUMN latest_snapshots.captured_at IS 'When that snapshot was captured, in UTC';
COMMENT ON COLUMN latest_snapshots.layout_id IS 'Shared by snapshots that saw the same';

CREATE OR REPLACE VIEW boxes AS
SELECT
    s.snapshot_id, s.page, s.captured_at, e.box_id,
    decode(l.text[e.text_start + 1 : e.text_start + e.text_length]) AS text,
    e.x1, e.y1, e.x2, e.y2, e.x2 - e.x1 AS width, e.y2 - e.y1 AS height,
    e.tag, e.id, e.class, e.href, e.src, a.attrs, e.bold, e.struck, e.font_size, e.color, e.lang, e.display,
    e.parent, e.last_id, e.layer, e.pane, e.scrolled_out, e.table_first, e.table_last,
    e.x1 AS slot_x1, e.y1 AS slot_y1, e.x2 AS slot_x2, e.y2 AS slot_y2,
    e.x1 AS left_x, e.y1 AS left_y1, e.y2 AS left_y2, e.x2 AS right_x, e.y1 AS right_y1, e.y2 AS right_y2,
    NULL::INTEGER AS phrase_id, e.layout_id
FROM snapshots AS s
JOIN layouts AS l ON l.layout_id = s.layout_id
JOIN layout_boxes AS e ON e.layout_id = s.layout_id
JOIN layout_attributes AS a ON a.layout_id = e.layout_id AND a.attrs_id = e.attrs_id;

COMMENT ON VIEW boxes IS 'One row for each rendered element of each snapshot: what Match ranges over';
COMMENT ON COLUMN boxes.snapshot_id IS 'The snapshot that shows it';
COMMENT ON COLUMN boxes.page IS 'The page of that snapshot';
COMMENT ON COLUMN boxes.captured_at IS 'When that snapshot was captured, in UTC';
COMMENT ON COLUMN boxes.box_id IS 'Its place in document order, from 0';
COMMENT ON COLUMN boxes.text IS 'All the text that it shows, with that of its descendants';
COMMENT ON COLUMN boxes.parent IS 'The box_id of its parent; -1 for the root';
COMMENT ON COLUMN boxes.last_id IS 'The box_id of its last descendant, or its own';
COMMENT ON COLUMN boxes.display IS 'Its CSS display';
COMMENT ON COLUMN boxes.x1 IS 'Left edge, in whole CSS pixels of the page';
COMMENT ON COLUMN boxes.y1 IS 'Top edge';
COMMENT ON COLUMN boxes.x2 IS 'Right edge';
COMMENT ON COLUMN boxes.y2 IS 'Bottom edge';
COMMENT ON COLUMN boxes.width IS 'x2 - x1';
COMMENT ON COLUMN boxes.height IS 'y2 - y1';
COMMENT ON COLUMN boxes.tag IS 'The element''s name, in lower case';
COMMENT ON COLUMN boxes.id IS 'The id attribute';
COMMENT ON COLUMN boxes.class IS 'The classes, with single spaces';
COMMENT ON COLUMN boxes.href IS 'The address that it links to, absolute';
COMMENT ON COLUMN boxes.src IS 'The src attribute, absolute';
COMMENT ON COLUMN boxes.attrs IS 'Other attributes as written: attrs[''title'']';
COMMENT ON COLUMN boxes.bold IS 'Whether its text is bold';
COMMENT ON COLUMN boxes.struck IS 'Whether its text is struck through';
COMMENT ON COLUMN boxes.font_size IS 'In CSS pixels';
COMMENT ON COLUMN boxes.color IS 'The colour of its text';
COMMENT ON COLUMN boxes.lang IS 'The nearest lang or xml:lang';
COMMENT ON COLUMN boxes.layer IS '0 for the page; another number for each overlay that floats over it';
COMMENT ON COLUMN boxes.pane IS 'Shared by what scrolls together';
COMMENT ON COLUMN boxes.scrolled_out IS 'Whether a reader must scroll its pane to see it';
COMMENT ON COLUMN boxes.table_first IS 'The first box_id of the table or list that it heads';
COMMENT ON COLUMN boxes.table_last IS 'The last box_id of that table or list';
COMMENT ON COLUMN boxes.slot_x1 IS 'Left edge of its slot, the cell or block that holds only it';
COMMENT ON COLUMN boxes.slot_y1 IS 'Top edge of its slot';
COMMENT ON COLUMN boxes.slot_x2 IS 'Right edge of its slot';
COMMENT ON COLUMN boxes.slot_y2 IS 'Bottom edge of its slot';
COMMENT ON COLUMN boxes.left_x IS 'The edge that faces its neighbour on the left';
COMMENT ON COLUMN boxes.left_y1 IS 'Top of that left edge';
COMMENT ON COLUMN boxes.left_y2 IS 'Bottom of that left edge';
COMMENT ON COLUMN boxes.right_x IS 'The edge that faces its neighbour on the right';
COMMENT ON COLUMN boxes.right_y1 IS 'Top of that right edge';
COMMENT ON COLUMN boxes.right_y2 IS 'Bottom of that right edge';
COMMENT ON COLUMN boxes.phrase_id IS 'Always null, so that a macro can tell a box from a phrase';
COMMENT ON COLUMN boxes.layout_id IS 'Shared by snapshots that saw the same';

CREATE OR REPLACE VIEW phrases AS
SELECT
    s.snapshot_id, s.page, s.captured_at, r.phrase_id, r.text, parts.label, parts.value,
    r.x1, r.y1, r.x2, r.y2, r.x2 - r.x1 AS width, r.y2 - r.y1 AS height,
    r.tag, r.id, r.class, r.href, r.src, a.attrs, r.bold, r.struck, r.font_size, r.color, r.lang,
    r.box_id, r.box_id AS last_id, r.layer, r.pane, r.scrolled_out, r.table_first, r.table_last,
    r.slot_x1, r.slot_y1, r.slot_x2, r.slot_y2,
    r.left_x, r.left_y1, r.left_y2, r.right_x, r.right_y1, r.right_y2,
    r.layout_id
FROM snapshots AS s
JOIN layout_phrases AS r ON r.layout_id = s.layout_id AND r.kind = 0
JOIN layout_attributes AS a ON a.layout_id = r.layout_id AND a.attrs_id = r.attrs_id
LEFT JOIN (
    SELECT
        layout_id, whole_id,
        arg_min(text, phrase_id) FILTER (kind = 1) AS label,
        arg_min(text, phrase_id) FILTER (kind = 2 AND phrase_id > lead_id) AS value
    FROM (
        SELECT *, min(phrase_id) FILTER (kind = 1) OVER (PARTITION BY layout_id, whole_id) AS lead_id
        FROM layout_phrases
        WHERE kind IN (1, 2)
    )
    GROUP BY layout_id, whole_id
) AS parts ON parts.layout_id = r.layout_id AND parts.whole_id = r.phrase_id;

COMMENT ON VIEW phrases IS 'One row for each piece of text that a reader takes as one thing: what Text ranges over';
COMMENT ON COLUMN phrases.snapshot_id IS 'The snapshot that shows it';
COMMENT ON COLUMN phrases.page IS 'The page of that snapshot';
COMMENT ON COLUMN phrases.captured_at IS 'When that snapshot was captured, in UTC';
COMMENT ON COLUMN phrases.phrase_id IS 'Rises in reading order';
COMMENT ON COLUMN phrases.text IS 'The phrase as shown';
COMMENT ON COLUMN phrases.label IS 'Its lead-in, where a colon or bold type divides it; else null';
COMMENT ON COLUMN phrases.value IS 'What follows that lead-in; else null';
COMMENT ON COLUMN phrases.box_id IS 'The innermost element that holds it';
COMMENT ON COLUMN phrases.last_id IS 'The same as box_id: a phrase holds no element';
COMMENT ON COLUMN phrases.x1 IS 'Left edge, in whole CSS pixels of the page';
COMMENT ON COLUMN phrases.y1 IS 'Top edge';
COMMENT ON COLUMN phrases.x2 IS 'Right edge';
COMMENT ON COLUMN phrases.y2 IS 'Bottom edge';
COMMENT ON COLUMN phrases.width IS 'x2 - x1';
COMMENT ON COLUMN phrases.height IS 'y2 - y1';
COMMENT ON COLUMN phrases.tag IS 'The element''s name, in lower case';
COMMENT ON COLUMN phrases.id IS 'The id attribute';
COMMENT ON COLUMN phrases.class IS 'The classes, with single spaces';
COMMENT ON COLUMN phrases.href IS 'The address that it links to, absolute';
COMMENT ON COLUMN phrases.src IS 'The src attribute, absolute';
COMMENT ON COLUMN phrases.attrs IS 'Other attributes as written: attrs[''title'']';
COMMENT ON COLUMN phrases.bold IS 'Whether its text is bold';
COMMENT ON COLUMN phrases.struck IS 'Whether its text is struck through';
COMMENT ON COLUMN phrases.font_size IS 'In CSS pixels';
COMMENT ON COLUMN phrases.color IS 'The colour of its text';
COMMENT ON COLUMN phrases.lang IS 'The nearest lang or xml:lang';
COMMENT ON COLUMN phrases.layer IS '0 for the page; another number for each overlay that floats over it';
COMMENT ON COLUMN phrases.pane IS 'Shared by what scrolls together';
COMMENT ON COLUMN phrases.scrolled_out IS 'Whether a reader must scroll its pane to see it';
COMMENT ON COLUMN phrases.table_first IS 'The first box_id of the table or list that it heads';
COMMENT ON COLUMN phrases.table_last IS 'The last box_id of that table or list';
COMMENT ON COLUMN phrases.slot_x1 IS 'Left edge of its slot, the cell or block that holds only it';
COMMENT ON COLUMN phrases.slot_y1 IS 'Top edge of its slot';
COMMENT ON COLUMN phrases.slot_x2 IS 'Right edge of its slot';
COMMENT ON COLUMN phrases.slot_y2 IS 'Bottom edge of its slot';
COMMENT ON COLUMN phrases.left_x IS 'The edge that faces its neighbour on the left';
COMMENT ON COLUMN phrases.left_y1 IS 'Top of that left edge';
COMMENT ON COLUMN phrases.left_y2 IS 'Bottom of that left edge';
COMMENT ON COLUMN phrases.right_x IS 'The edge that faces its neighbour on the right';
COMMENT ON COLUMN phrases.right_y1 IS 'Top of that right edge';
COMMENT ON COLUMN phrases.right_y2 IS 'Bottom of that right edge';
COMMENT ON COLUMN phrases.layout_id IS 'Shared by snapshots that saw the same';

CREATE OR REPLACE VIEW fields AS
SELECT
    s.snapshot_id, s.page, s.captured_at, f.field_id, f.label, f.text, f.row_heading AS "row", f.own, f.record_id,
    f.href, f.lang, f.x1, f.y1, f.x2, f.y2, f.x2 - f.x1 AS width, f.y2 - f.y1 AS height
FROM snapshots AS s
JOIN layout_fields AS f ON f.layout_id = s.layout_id AND f.label IS NOT NULL;

COMMENT ON VIEW fields IS 'One row for each value with a label: what Field ranges over';
COMMENT ON COLUMN fields.snapshot_id IS 'The snapshot that shows it';
COMMENT ON COLUMN fields.page IS 'The page of that snapshot';
COMMENT ON COLUMN fields.captured_at IS 'When that snapshot was captured, in UTC';
COMMENT ON COLUMN fields.field_id IS 'Rises in reading order';
COMMENT ON COLUMN fields.label IS 'As shown, without its colon; the stacked headings of a column are joined';
COMMENT ON COLUMN fields.text IS 'The whole value';
COMMENT ON COLUMN fields."row" IS 'The heading of its row, in a table';
COMMENT ON COLUMN fields.own IS 'Whether it is the page''s own, and not that of a menu or of a list''s record';
COMMENT ON COLUMN fields.record_id IS 'The innermost record that it belongs to';
COMMENT ON COLUMN fields.href IS 'Its first link, absolute';
COMMENT ON COLUMN fields.lang IS 'The nearest lang or xml:lang';
COMMENT ON COLUMN fields.x1 IS 'Left edge, in whole CSS pixels of the page';
COMMENT ON COLUMN fields.y1 IS 'Top edge';
COMMENT ON COLUMN fields.x2 IS 'Right edge';
COMMENT ON COLUMN fields.y2 IS 'Bottom edge';
COMMENT ON COLUMN fields.width IS 'x2 - x1';
COMMENT ON COLUMN fields.height IS 'y2 - y1';

CREATE OR REPLACE VIEW cells AS
SELECT
    s.snapshot_id, s.page, s.captured_at, c.table_id, down.row_index::INTEGER AS row_index,
    across.column_index::INTEGER AS column_index, c.cell_id, c.is_heading, c.text, c.href,
    c.x1, c.y1, c.x2, c.y2, c.x2 - c.x1 AS width, c.y2 - c.y1 AS height
FROM snapshots AS s
JOIN layout_cells AS c ON c.layout_id = s.layout_id
CROSS JOIN unnest(range(c.row_index, c.row_index + c.row_span)) AS down(row_index)
CROSS JOIN unnest(range(c.column_index, c.column_index + c.column_span)) AS across(column_index);

COMMENT ON VIEW cells IS 'One row for each place of each table''s grid';
COMMENT ON COLUMN cells.snapshot_id IS 'The snapshot that shows it';
COMMENT ON COLUMN cells.page IS 'The page of that snapshot';
COMMENT ON COLUMN cells.captured_at IS 'When that snapshot was captured, in UTC';
COMMENT ON COLUMN cells.table_id IS 'The number of its table on the page, from 1';
COMMENT ON COLUMN cells.row_index IS 'From 0, with the rows of headings';
COMMENT ON COLUMN cells.column_index IS 'From 0';
COMMENT ON COLUMN cells.cell_id IS 'Shared by the places of a table that one cell spans';
COMMENT ON COLUMN cells.is_heading IS 'Whether it is a heading of a column';
COMMENT ON COLUMN cells.text IS 'All the text of the cell; null if it is empty';
COMMENT ON COLUMN cells.href IS 'Its first link, absolute';
COMMENT ON COLUMN cells.x1 IS 'Left edge, in whole CSS pixels of the page';
COMMENT ON COLUMN cells.y1 IS 'Top edge';
COMMENT ON COLUMN cells.x2 IS 'Right edge';
COMMENT ON COLUMN cells.y2 IS 'Bottom edge';
COMMENT ON COLUMN cells.width IS 'x2 - x1';
COMMENT ON COLUMN cells.height IS 'y2 - y1';

CREATE OR REPLACE VIEW records AS
SELECT
    s.snapshot_id, s.page, s.captured_at, r.record_id, r.list_id, r.table_id, r.main, r.text, r.href,
    r.x1, r.y1, r.x2, r.y2, r.x2 - r.x1 AS width, r.y2 - r.y1 AS height
FROM snapshots AS s
JOIN layout_records AS r ON r.layout_id = s.layout_id;

COMMENT ON VIEW records IS 'One row for each row, item or card of a list: what Record ranges over';
COMMENT ON COLUMN records.snapshot_id IS 'The snapshot that shows it';
COMMENT ON COLUMN records.page IS 'The page of that snapshot';
COMMENT ON COLUMN records.captured_at IS 'When that snapshot was captured, in UTC';
COMMENT ON COLUMN records.record_id IS 'Rises through each list, in reading order';
COMMENT ON COLUMN records.list_id IS 'The number of its list on the page, from 1';
COMMENT ON COLUMN records.table_id IS 'The table that it is a row of, if any';
COMMENT ON COLUMN records.main IS 'Whether the page is about its list';
COMMENT ON COLUMN records.text IS 'All its text';
COMMENT ON COLUMN records.href IS 'Its main link, absolute';
COMMENT ON COLUMN records.x1 IS 'Left edge, in whole CSS pixels of the page';
COMMENT ON COLUMN records.y1 IS 'Top edge';
COMMENT ON COLUMN records.x2 IS 'Right edge';
COMMENT ON COLUMN records.y2 IS 'Bottom edge';
COMMENT ON COLUMN records.width IS 'x2 - x1';
COMMENT ON COLUMN records.height IS 'y2 - y1';

CREATE OR REPLACE VIEW sections AS
SELECT
    s.snapshot_id, s.page, s.captured_at, p.section_id, p.heading, p.text,
    p.x1, p.y1, p.x2, p.y2, p.x2 - p.x1 AS width, p.y2 - p.y1 AS height
FROM snapshots AS s
JOIN layout_sections AS p ON p.layout_id = s.layout_id;

COMMENT ON VIEW sections IS 'One row for what each heading governs: what Section ranges over';
COMMENT ON COLUMN sections.snapshot_id IS 'The snapshot that shows it';
COMMENT ON COLUMN sections.page IS 'The page of that snapshot';
COMMENT ON COLUMN sections.captured_at IS 'When that snapshot was captured, in UTC';
COMMENT ON COLUMN sections.section_id IS 'Rises in reading order';
COMMENT ON COLUMN sections.heading IS 'As shown';
COMMENT ON COLUMN sections.text IS 'All its text, without the heading';
COMMENT ON COLUMN sections.x1 IS 'Left edge, in whole CSS pixels of the page';
COMMENT ON COLUMN sections.y1 IS 'Top edge';
COMMENT ON COLUMN sections.x2 IS 'Right edge';
COMMENT ON COLUMN sections.y2 IS 'Bottom edge';
COMMENT ON COLUMN sections.width IS 'x2 - x1';
COMMENT ON COLUMN sections.height IS 'y2 - y1';

CREATE OR REPLACE VIEW metadata AS
SELECT s.snapshot_id, s.page, s.captured_at, m.type, m.path, m.text
FROM snapshots AS s
JOIN layout_metadata AS m ON m.layout_id = s.layout_id;

COMMENT ON VIEW metadata IS 'One row for each different value of a <meta>, or in JSON-LD or microdata: what meta and embedded read';
COMMENT ON COLUMN metadata.snapshot_id IS 'The snapshot that has it';
COMMENT ON COLUMN metadata.page IS 'The page of that snapshot';
COMMENT ON COLUMN metadata.captured_at IS 'When that snapshot was captured, in UTC';
COMMENT ON COLUMN metadata.type IS 'Such as Product; null for a <meta>';
COMMENT ON COLUMN metadata.path IS 'Such as offers.price, or the name of a <meta>';
COMMENT ON COLUMN metadata.text IS 'Null where one of several items of the type has no value';

CREATE OR REPLACE VIEW screenshots AS
SELECT snapshot_id, unhex(string_agg(hex(bytes), '' ORDER BY part)) AS image
FROM screenshot_parts
GROUP BY snapshot_id;

COMMENT ON VIEW screenshots IS 'One row for each snapshot that was captured with a screenshot';
COMMENT ON COLUMN screenshots.snapshot_id IS 'The snapshot that it shows';
COMMENT ON COLUMN screenshots.image IS 'The bytes of the image file';
