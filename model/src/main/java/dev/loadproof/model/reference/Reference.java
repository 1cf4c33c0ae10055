package dev.loadproof.model.reference;

import dev.loadproof.config.LoadproofException;
import java.util.List;

/** What a user writes to name data: a table, a pattern of tables, or files. */
public sealed interface Reference permits TableReference, FileReference {

    static Reference parse(String text) {
        if (text.isBlank()) {
            throw LoadproofException.invalid("A name is empty. Write connection:schema.table, or the path of a file.");
        }
        return TableReference.looksLikeOne(text) ? TableReference.parse(text) : new FileReference(List.of(text));
    }
}
