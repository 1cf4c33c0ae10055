package dev.loadproof.cli.server;

import dev.loadproof.config.LoadproofException;
import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;

/** Loopback ports, tested before use: Kafka would exit the whole process on a busy one. */
public final class Ports {
    private static final int TRIES = 100;
    private static final int FIRST_PICKED = 10_000;

    /** Seconds pass before a server listens on its port. From here up, the system may give it to any connection meanwhile. */
    private static final int FIRST_OUTGOING = 32_768;

    private static final Queue<DatagramSocket> CLAIMS = new ConcurrentLinkedQueue<>();

    private Ports() {}

    /** The port itself, or for 0 one that is free. */
    public static int require(int port, String flag) {
        if (port < 0 || port > 65_535) {
            throw LoadproofException.invalid(flag + " must be a port from 0 to 65535.");
        }
        if (port == 0) {
            return ThreadLocalRandom.current()
                    .ints(TRIES, FIRST_PICKED, FIRST_OUTGOING)
                    .filter(picked -> isFree(picked) && claim(picked))
                    .findFirst()
                    .orElseThrow(() -> LoadproofException.unavailable(
                            "No free port was found. Pass one with " + flag + ".", null));
        }
        if (!isFree(port)) {
            throw LoadproofException.unavailable(
                    "Port " + port + " is in use or not allowed. Stop what listens there, or pass " + flag + ".", null);
        }
        return port;
    }

    /** Keeps every Loadproof from picking the port again. UDP's port of that number is held, since TCP's must stay free. */
    private static boolean claim(int port) {
        try {
            return CLAIMS.add(new DatagramSocket(port, InetAddress.getLoopbackAddress()));
        } catch (IOException taken) {
            return false;
        }
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.setReuseAddress(true);
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return true;
        } catch (IOException taken) {
            return false;
        }
    }
}
