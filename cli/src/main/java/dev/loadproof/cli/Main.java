package dev.loadproof.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loadproof.config.LoadproofException;
import dev.loadproof.report.export.Terminal;
import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.HelpCommand;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The loadproof command. */
@Command(
        name = "loadproof",
        scope = ScopeType.INHERIT,
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        usageHelpAutoWidth = true,
        sortOptions = false,
        description = "Proves after every load that a warehouse table holds what it should.",
        exitCodeListHeading = "%nExit status:%n",
        exitCodeList = {
            "0:Every verdict is MATCH.",
            "1:Something differs.",
            "2:Something has no proof either way, or the command failed."
        })
public final class Main {
    private static final Set<String> SERVER_COMMANDS = Set.of("up", "serve", "demo");

    private static final List<Map.Entry<String, Class<?>>> COMMANDS = List.of(
            Map.entry("demo", DemoCommand.class),
            Map.entry("compare", CompareCommand.class),
            Map.entry("repair", RepairCommand.class),
            Map.entry("load", LoadCommand.class),
            Map.entry("loaded", LoadedCommand.class),
            Map.entry("dbt", DbtCommand.class),
            Map.entry("runs", RunsCommand.class),
            Map.entry("status", StatusCommand.class),
            Map.entry("mute", StateCommand.Mute.class),
            Map.entry("unmute", StateCommand.Unmute.class),
            Map.entry("forget", StateCommand.Forget.class),
            Map.entry("snapshots", SnapshotsCommand.class),
            Map.entry("watch", WatchCommand.class),
            Map.entry("lineage", LineageCommand.class),
            Map.entry("dead-letters", DeadLettersCommand.class),
            Map.entry("check", CheckCommand.class),
            Map.entry("schemas", SchemasCommand.class),
            Map.entry("up", UpCommand.class),
            Map.entry("serve", ServeCommand.class),
            Map.entry("help", HelpCommand.class));

    private Main() {}

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"loadproof " + Main.class.getPackage().getImplementationVersion()};
        }
    }

    public static void main(String[] args) {
        prepareProcess(List.of(args));
        System.exit(run(args, writerOn(FileDescriptor.out), writerOn(FileDescriptor.err)));
    }

    static void prepareProcess(List<String> args) {
        // Neither Kafka's broker nor Snowflake's driver works in a Turkish locale.

        Locale.setDefault(Locale.ROOT);
        if (args.stream().noneMatch(SERVER_COMMANDS::contains)) {
            // Only the services log, and setting logging up is a good part of a short command's time.
            System.setProperty("slf4j.provider", "org.slf4j.helpers.NOP_FallbackServiceProvider");
            System.setProperty("slf4j.internal.verbosity", "ERROR");
            LoggerFactory.getILoggerFactory();
            // The copy of SLF4J inside Snowflake's driver would read it too, and print a stack trace.
            System.clearProperty("slf4j.provider");
        }
    }

    private static PrintWriter writerOn(FileDescriptor stream) {
        return new PrintWriter(new BufferedWriter(new OutputStreamWriter(new FileOutputStream(stream), UTF_8)), true);
    }

    /** Runs a command and returns its exit status. No failure may end as 1, which means that the data differs. */
    static int run(String[] args, PrintWriter out, PrintWriter err) {
        try {
            return commandLineFor(args)
                    .setOut(out)
                    .setErr(err)
                    .setExpandAtFiles(false)
                    .setCaseInsensitiveEnumValuesAllowed(true)
                    .setParameterExceptionHandler((mistake, arguments) -> fail(err, wordingOf(mistake), null))
                    .setExecutionExceptionHandler((failure, command, parsed) -> fail(
                            err,
                            failure instanceof RuntimeException unchecked
                                    ? LoadproofException.from(unchecked).detail()
                                    : failure.toString(),
                            failure))
                    .execute(args);
        } catch (Error e) {
            return fail(err, e.toString(), e);
        } finally {
            out.flush();
        }
    }

    /** Reading every command's options takes longer than a small comparison, so only the one that is called is read. */
    static CommandLine commandLineFor(String... args) {
        List<Map.Entry<String, Class<?>>> called = COMMANDS.stream()
                .filter(command -> args.length > 0 && command.getKey().equals(args[0]) && !args[0].equals("help"))
                .toList();
        CommandLine line = new CommandLine(new Main());
        (called.isEmpty() ? COMMANDS : called)
                .forEach(command -> line.addSubcommand(command.getKey(), command.getValue()));
        return line;
    }

    private static String wordingOf(ParameterException mistake) {
        List<String> suggestions =
                mistake instanceof UnmatchedArgumentException unmatched ? unmatched.getSuggestions() : List.of();
        return mistake.getMessage() + "." + (suggestions.isEmpty() ? "" : " Did you mean " + suggestions.get(0) + "?")
                + " See " + mistake.getCommandLine().getCommandSpec().qualifiedName() + " --help.";
    }

    private static int fail(PrintWriter err, String message, @Nullable Throwable cause) {
        err.println("loadproof: " + Terminal.visible(message));
        if (cause != null && "DEBUG".equals(System.getenv("LOADPROOF_LOG_LEVEL"))) {
            cause.printStackTrace(err);
        }
        return ExitStatus.NO_PROOF;
    }
}
