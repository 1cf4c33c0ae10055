package dev.loadproof.warehouse.load;

import dev.loadproof.model.reference.TableReference;

/** Reads and writes the tags that Loadproof manages. */
public interface TagStore {
    Tags of(TableReference table);

    /** Makes the tags those declared. Columns are spelled as the catalog does. */
    void sync(TableReference table, Tags declared);
}
