-- What can't be made again. A change here is a new format, which needs an upgrade such as format1.py.

CREATE TABLE IF NOT EXISTS snapshots (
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
    warnings VARCHAR[] NOT NULL,
    lost_requests VARCHAR[],
    digest VARCHAR,
    run_id VARCHAR,
    found_on VARCHAR[]
);
COMMENT ON TABLE snapshots IS 'One row for each attempt to capture a page';
COMMENT ON COLUMN snapshots.snapshot_id IS 'Unique across machines';
COMMENT ON COLUMN snapshots.page IS 'The URL asked for, the file''s absolute path, or the name given';
COMMENT ON COLUMN snapshots.captured_at IS 'When it was captured, in UTC';
COMMENT ON COLUMN snapshots.layout_id IS 'What the page showed, shared by snapshots that saw the same; null if it was not captured or not read';
COMMENT ON COLUMN snapshots.error IS 'Why it was not captured or not read; null if it was';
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
COMMENT ON COLUMN snapshots.lost_requests IS 'The scripts and data requests that failed; null if that was not recorded';
COMMENT ON COLUMN snapshots.digest IS 'Equal for snapshots that saw the same, in any store; null if the capture failed';
COMMENT ON COLUMN snapshots.run_id IS 'Shared by the snapshots of one capture command, and of those that resumed it';
COMMENT ON COLUMN snapshots.found_on IS 'The ids of the snapshots from which --follow led here; null for a page that was named';

-- Images are cut up, because DuckDB reads 2,048 values at a time, and so many whole ones would fill its memory.
CREATE TABLE IF NOT EXISTS screenshot_parts (
    snapshot_id VARCHAR NOT NULL,
    part INTEGER NOT NULL,
    bytes BLOB NOT NULL USING COMPRESSION uncompressed
);

-- What the browser saw, as compressed JSON that is cut up in the same way. No query reads it.
CREATE TABLE IF NOT EXISTS layout_seen (
    layout_id BIGINT NOT NULL,
    digest VARCHAR NOT NULL,
    part INTEGER NOT NULL,
    bytes BLOB NOT NULL USING COMPRESSION uncompressed
);

-- The labels that a page had in snapshots that were pruned, so that diff still misses them.
CREATE TABLE IF NOT EXISTS pruned_labels (
    page VARCHAR NOT NULL,
    text_key BIGINT NOT NULL,
    captured_at TIMESTAMP NOT NULL  -- of the last pruned snapshot that had it
);
