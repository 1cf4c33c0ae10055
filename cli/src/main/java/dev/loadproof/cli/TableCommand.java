package dev.loadproof.cli;

import static java.util.stream.Collectors.joining;

import dev.loadproof.load.table.TableOperation;
import dev.loadproof.report.export.Terminal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The commands that look at a table or change its structure. Each is named as its operation is. */
abstract class TableCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Parameters(index = "0", paramLabel = "TABLE", description = "connection:schema.table")
    private String table;

    @Option(names = "--dry-run", description = "Print the statements, but change nothing.")
    private boolean dryRun;

    @Mixin
    private Output output;

    @Mixin
    private ServerOptions server;

    Request request() {
        return new Request();
    }

    @Override
    public Integer call() {
        TableOperation.Answer answer = server.client()
                .operate(request()
                        .with("operation", command.name())
                        .with("table", table)
                        .with("dryRun", dryRun)
                        .members());
        output.print(answer, out -> {
            if (dryRun) {
                answer.statements().forEach(sql -> out.println(sql + ";"));
                return;
            }
            out.println(Terminal.visible(answer.table()
                            + (answer.exists() ? " exists. " : " does not exist. ")
                            + wording(answer.tags()))
                    .strip());
            if (answer.exists() && !(this instanceof Exists)) {
                Terminal.printTable(
                        answer.columns().stream()
                                .map(column -> List.of(
                                        column.name(),
                                        column.type() + (column.nullable() ? "" : " NOT NULL"),
                                        wording(column.tags())))
                                .toList(),
                        Set.of(),
                        out);
            }
        });
        return this instanceof Exists && !answer.exists() ? ExitStatus.DIFFERS : ExitStatus.MATCH;
    }

    private static String wording(Map<String, String> tags) {
        return tags.entrySet().stream()
                .map(tag -> tag.getKey() + "=" + tag.getValue())
                .collect(joining(", "));
    }

    abstract static class Declaring extends TableCommand {
        @Mixin
        private StructureFlags structure;

        @Override
        Request request() {
            return structure.addTo(new Request());
        }
    }

    @Command(name = "create", description = "Create a table as declared, unless it exists.")
    static final class Create extends Declaring {}

    @Command(name = "exists", description = "Exit with 0 if the table exists, and with 1 if not.")
    static final class Exists extends TableCommand {}

    @Command(name = "columns", description = "List a table's columns.")
    static final class Columns extends TableCommand {}

    @Command(name = "add-column", description = "Add the columns of --type NAME=TYPE.")
    static final class AddColumn extends Declaring {}

    @Command(name = "copy-column", description = "Copy one column's values into another, which is added if absent.")
    static final class CopyColumn extends TableCommand {
        @Parameters(index = "1", paramLabel = "FROM", description = "The column to read.")
        private String from;

        @Parameters(index = "2", paramLabel = "TO", description = "The column to write.")
        private String to;

        @Override
        Request request() {
            return new Request().with("from", from).with("to", to);
        }
    }

    @Command(name = "drop", description = "Drop a table, if it exists.")
    static final class Drop extends TableCommand {}

    @Command(name = "tags", description = "List the tags that Loadproof manages on a table and its columns.")
    static final class ShowTags extends TableCommand {}

    @Command(name = "sync-tags", description = "Make those tags what --structure declares.")
    static final class SyncTags extends Declaring {}
}
