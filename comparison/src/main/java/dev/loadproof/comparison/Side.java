package dev.loadproof.comparison;

import static java.util.stream.Collectors.joining;

import dev.loadproof.model.Role;
import dev.loadproof.model.option.SqlText;
import dev.loadproof.warehouse.Dialect;
import dev.loadproof.warehouse.HashSql;
import dev.loadproof.warehouse.Relation;
import dev.loadproof.warehouse.Session;
import dev.loadproof.warehouse.Warehouse;
import dev.loadproof.warehouse.types.Column;
import dev.loadproof.warehouse.types.ColumnType;
import dev.loadproof.warehouse.types.Operand;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The rows in scope on one side, and SQL for their values. */
public record Side(Role role, Relation relation, @Nullable String filter, ZoneId zone) {
    public Warehouse warehouse() {
        return relation.warehouse();
    }

    public Dialect dialect() {
        return warehouse().dialect();
    }
    /** What stands after FROM. The filter ends in a line break, in case it ends in a comment. */
    public String rows() {
        return unnamedRows() + " t";
    }

    String unnamedRows() {
        return filter == null ? relation.from() : "(SELECT * FROM " + relation.from() + " t WHERE (" + filter + "\n))";
    }

    public Side where(String condition) {
        return new Side(
                role, relation, filter == null ? condition : "(" + filter + "\n) AND (" + condition + ")", zone);
    }
    /** Empty for an engine whose rows have to be read out. */
    public Optional<HashSql> hashes() {
        return dialect().values().hashes();
    }

    public String toTextSql(ColumnPair column) {
        return dialect().values().toTextSql(operand(column));
    }

    public Operand operand(ColumnPair pair) {
        return new Operand(
                valueOf(pair), pair.on(role).type(), pair.on(role.other()).type(), pair.domain(), zone);
    }

    public List<Operand> operands(List<ColumnPair> pairs) {
        return pairs.stream().map(this::operand).toList();
    }

    String valueOf(ColumnPair pair) {
        String column = "t." + dialect().quote(pair.on(role).name());
        String rule = pair.normalize() == null ? null : role.of(pair.normalize().sql());
        return rule == null ? column : "(" + SqlText.filledIn(rule, column) + "\n)";
    }
    /** With what a policy keeps from the user's own SQL, which may read other tables. */
    Side lackingWhatIsHiddenFrom(List<ColumnPair> columns) {
        String select = Stream.concat(Stream.of("1"), columns.stream().map(this::valueOf))
                .collect(joining(", ", "SELECT ", " FROM " + rows()));
        try (Session session = warehouse().read()) {
            return new Side(role, relation.lacking(session.engine().catalog().unseenBy(session, select)), filter, zone);
        }
    }

    /** The types that expressions over these rows have. */
    public List<ColumnType> typesOf(List<String> expressions) {
        String select = IntStream.range(0, expressions.size())
                .mapToObj(i -> expressions.get(i) + " AS c" + i)
                .collect(joining(", ", "SELECT ", " FROM " + rows()));
        try (Session session = warehouse().read()) {
            return session.describeQuery(select).stream().map(Column::type).toList();
        }
    }
}
