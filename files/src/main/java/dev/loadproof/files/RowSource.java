package dev.loadproof.files;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A text file whose rows can be read any number of times. Its names and notes are known after the first reading. */
abstract sealed class RowSource permits CsvFile, JsonFile, RejectsFile {
    final FileText text;
    final Utf8Check utf8 = new Utf8Check();
    /** By position. A column without a name has an empty one. */
    final List<String> names = new ArrayList<>();

    /** For some positions, a name that differs from the first only in case. */
    final Map<Integer, String> otherSpellings = new HashMap<>();

    RowSource(FileText text) {
        this.text = text;
    }

    abstract void read(Consumer<Row> rows);

    /** What was detected about the layout. */
    List<String> notes() {
        return List.of();
    }
}
