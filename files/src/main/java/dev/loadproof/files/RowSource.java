package dev.loadproof.files;

import java.util.List;
import java.util.function.Consumer;

/** A text file whose rows can be read any number of times. What it tells of itself holds once they have been read. */
sealed interface RowSource permits CsvFile, JsonFile {

    FileText text();

    void read(Consumer<Row> rows);

    /** By position. A column without a name has an empty one. */
    List<String> names();

    Utf8Check utf8();

    List<String> notes();
}
