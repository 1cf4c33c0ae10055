package dev.loadproof.files;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.loadproof.model.option.CsvOptions;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouses;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CsvTypingTest {
    @TempDir
    Path folder;

    /** The type of a column with these fields, then its values as text. */
    private List<String> read(List<String> fields) throws IOException {
        Path file = Files.writeString(
                folder.resolve("t[1].csv"),
                fields.stream().map(field -> "1," + field + "\n").collect(joining("", "n,v\n", "")));
        try (Warehouses warehouses = Warehouses.forReading(List.of());
                Session session = warehouses.scratch().read()) {
            FileTable table = FileTable.open(session, List.of(file), CsvOptions.DETECT);
            Relation rows = table.facing(table.columnsToCreate(name -> true));
            List<String> found =
                    new ArrayList<>(List.of(rows.columns().get(1).type().declared()));
            found.addAll(session.list(
                    "SELECT coalesce(CAST(v AS VARCHAR), '~') FROM " + rows.from(), row -> row.getString(1)));
            return found;
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1;-2;NA;                                | BIGINT;1;-2;~;~
            007;12                                  | VARCHAR;007;12
            +4915112345678                          | VARCHAR;+4915112345678
            12345678901234567890123;1               | DECIMAL(38,0);12345678901234567890123;1
            1.5;2;-.25                              | DECIMAL(18,2);1.50;2.00;-0.25
            1e3;0.1                                 | DOUBLE;1000.0;0.1
            48.053808600000004;1.5                  | DOUBLE;48.0538086;1.5
            48.053808600000005;1.5                  | DECIMAL(38,15);48.053808600000005;1.500000000000000
            1e3;0.12345678901234567890123           | DECIMAL(38,23);1000.00000000000000000000000;0.12345678901234567890123
            NA;x;"";                                | VARCHAR;NA;x;;~
            2026-02-28;2026-02-30                   | VARCHAR;2026-02-28;2026-02-30
            2026-02-28;2026-02-28T10:00:00.5        | TIMESTAMP;2026-02-28 00:00:00;2026-02-28 10:00:00.5
            2026-02-28 10:00:00.123456789           | TIMESTAMP_NS;2026-02-28 10:00:00.123456789
            2026-02-28T10:00:00+05:30               | TIMESTAMP WITH TIME ZONE;2026-02-28 04:30:00+00
            TRUE;false                              | BOOLEAN;true;false""")
    void findsATypeThatLosesNothing(String fields, String expected) throws IOException {
        assertThat(read(List.of(fields.split(";", -1)))).containsExactly(expected.split(";", -1));
    }

    @Test
    void doesNotRoundADecimalThatFirstAppearsInTheLastRow() throws IOException {
        assertThat(read(Stream.concat(Stream.generate(() -> "1").limit(50_000), Stream.of("0.125"))
                        .toList()))
                .startsWith("DECIMAL(18,3)")
                .endsWith("0.125");
    }
}
