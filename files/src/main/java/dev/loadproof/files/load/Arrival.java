package dev.loadproof.files.load;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.partitioningBy;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.warehouse.HashSql;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.types.Domain;
import dev.loadproof.warehouse.types.Operand;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.codec.digest.DigestUtils;

/** Checks a stage against the files' rows as they were read, so that no later proof has to trust the way in. */
final class Arrival {
    /** One column, as the files have it and as the stage does. The SQL of {@code read} is over the files' rows. */
    record Pair(String name, Operand read, Operand staged) {
        /** Whether the value is staged as it was read, in the same type. */
        boolean isUntouched(String stagedValue) {
            return read.sql().equals(stagedValue) && read.type().equals(staged.type());
        }
    }

    private record Total(long rows, String hash) {}

    private record Side(Session session, String from, Function<Pair, Operand> operand) {
        HashSql sql() {
            return session.dialect().values().hashes().orElseThrow();
        }
    }

    /** A string, which stays as it is, or a number that a double may not print alike. */
    private static final Pattern LONG_NUMBER =
            Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|(-?\\d++(?:[.E][-+E\\d]++|(?<=\\d{16})))");

    private final List<Pair> pairs = new ArrayList<>();
    private final Side files;
    private final Side stage;
    private final boolean sharesHash;

    /** {@code rows} stands after FROM in the reader's session, and {@code stageName} in the writer's. */
    Arrival(List<Pair> columns, Session reader, String rows, Session writer, String stageName, boolean sharesHash) {
        this.sharesHash = sharesHash;
        StringJoiner read = new StringJoiner(", ", "(SELECT ", " FROM " + rows + ")");
        for (Pair column : columns) {
            String alias = "c" + pairs.size();
            read.add(column.read.sql() + " AS " + alias);
            pairs.add(new Pair(column.name, column.read.withSql(alias), column.staged));
        }
        files = new Side(reader, read.toString(), Pair::read);
        stage = new Side(writer, stageName, Pair::staged);
    }

    /** Returns the number of rows. */
    long require() {
        return agreedOn(pairs)
                .orElseThrow(() -> {
                    String what = pairs.stream()
                            .filter(pair -> agreedOn(List.of(pair)).isEmpty())
                            .findFirst()
                            .map(pair -> "The values of \"" + pair.name + "\"")
                            .orElse("The rows");
                    return LoadproofException.invalid(
                            what + " did not arrive in "
                                    + stage.session.warehouse().name()
                                    + " as the files have them. If the files were still being written, try again; otherwise the warehouse changed them on the way in, so load that column as text.");
                })
                .rows;
    }

    private Optional<Total> agreedOn(List<Pair> columns) {
        Map<Boolean, List<Pair>> inSql = columns.stream()
                .collect(partitioningBy(pair -> pair.read.domain() != Domain.STRUCTURE
                        && stage.sql().portableText(pair.staged).isPresent()));
        List<Pair> hashed = inSql.getOrDefault(true, List.of());
        List<Pair> streamed = inSql.getOrDefault(false, List.of());
        return Optional.of(fingerprint(files, hashed, streamed)).filter(fingerprint(stage, hashed, streamed)::equals);
    }

    /** The row count and the sum of the rows' hashes. Only values that the engines cannot hash alike are read out. */
    private Total fingerprint(Side side, List<Pair> hashed, List<Pair> streamed) {
        HashSql sql = side.sql();
        String hash = hashOf(hashed.stream().map(side.operand).toList(), sql);
        if (streamed.isEmpty()) {
            return side.session.one(
                    "SELECT count(*), " + sql.castToText("coalesce(" + sql.sumOfHashes(hash) + ", 0)") + " FROM "
                            + side.from,
                    row -> new Total(row.getLong(1), row.getString(2)));
        }
        List<Operand> operands = streamed.stream().map(side.operand).toList();
        long[] countAndSum = new long[2];
        side.session.stream(
                operands.stream()
                        .map(sql::toTextSql)
                        .collect(joining(", ", "SELECT " + sql.castToText(hash) + ", ", " FROM " + side.from)),
                row -> {
                    StringBuilder text = new StringBuilder(row.getString(1));
                    for (int i = 0; i < operands.size(); i++) {
                        String spelled = sql.read(row, i + 2, operands.get(i));
                        String value = spelled == null
                                ? null
                                : canonical(spelled, operands.get(i).domain());
                        text.append(value == null ? ";" : "," + value.length() + ":" + value);
                    }
                    countAndSum[0]++;
                    countAndSum[1] +=
                            ByteBuffer.wrap(DigestUtils.md5(text.toString())).getLong();
                });
        return new Total(countAndSum[0], String.valueOf(countAndSum[1]));
    }

    private String hashOf(List<Operand> operands, HashSql sql) {
        if (files.session.warehouse().equals(stage.session.warehouse())) {
            return sql.nativeHash(operands);
        }
        return sharesHash ? sql.shared().orElseThrow().of(operands) : sql.portableHash(operands);
    }

    /** An engine that prints a structure's doubles short is held to their first seven digits. */
    private String canonical(String spelled, Domain domain) {
        String text = domain.canonical(spelled);
        return domain != Domain.STRUCTURE || stage.sql().spellsStructuresExactly()
                ? text
                : LONG_NUMBER
                        .matcher(text)
                        .replaceAll(found -> found.group(1) == null
                                ? Matcher.quoteReplacement(found.group())
                                : String.valueOf(Float.parseFloat(found.group(1))));
    }
}
