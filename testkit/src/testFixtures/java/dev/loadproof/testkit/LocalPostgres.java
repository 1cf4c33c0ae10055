package dev.loadproof.testkit;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A PostgreSQL server of our own, from the installed binaries, on a free loopback port. */
public final class LocalPostgres implements AutoCloseable {
    public static final String CREDENTIALS = "?user=postgres";

    private final Path binaries = findBinaries();
    private final int port = Host.freePort();
    private final Path folder;

    public LocalPostgres() {
        try {
            folder = Files.createTempDirectory("loadproof-postgres");
            if (Host.isRoot()) {
                Files.setOwner(
                        folder,
                        folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        run("initdb", "--no-sync", "--auth=trust", "--username=postgres", "--encoding=UTF8", "--locale=C", "data");
        start();
    }

    private static Path findBinaries() {
        File[] debian = requireNonNullElse(new File("/usr/lib/postgresql").listFiles(), new File[0]);
        Optional<Path> found = Stream.concat(
                        Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                                .map(Path::of),
                        Stream.of(debian).map(version -> version.toPath().resolve("bin")))
                .filter(place -> Files.isExecutable(place.resolve("initdb")))
                .findFirst();
        Needs.require(found.isPresent(), "PostgreSQL's server binaries");
        return found.orElseThrow();
    }

    /** To be followed by a database's name and {@link #CREDENTIALS}. */
    public String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/";
    }

    /** With settings that no answer may depend on. */
    public void start() {
        run(
                "pg_ctl",
                "start",
                "--wait",
                "--pgdata=data",
                "--log=log",
                "-o",
                "-p " + port
                        + " -h 127.0.0.1 -k '' -c fsync=off -c TimeZone=Asia/Kathmandu -c DateStyle=SQL,DMY -c extra_float_digits=-3 -c bytea_output=escape");
    }

    /** As a crash: no checkpoint, and every connection is cut. */
    public void kill() {
        run("pg_ctl", "stop", "--wait", "--pgdata=data", "--mode=immediate");
    }

    /** PostgreSQL refuses to run as root. */
    private void run(String program, String... arguments) {
        List<String> command = new ArrayList<>(
                Host.isRoot() ? List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups") : List.of());
        command.add(binaries.resolve(program).toString());
        command.addAll(List.of(arguments));
        Host.run(command, folder);
    }

    @Override
    public void close() {
        if (Files.exists(folder.resolve("data/postmaster.pid"))) {
            kill();
        }
        Host.delete(folder);
    }
}
