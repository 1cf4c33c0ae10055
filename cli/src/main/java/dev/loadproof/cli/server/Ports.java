package dev.loadproof.cli.server;

import dev.loadproof.config.LoadproofException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** Loopback ports, tested before use: Kafka would exit the whole process on a busy one. */
public final class Ports {
    private Ports() {}

    /** The port itself, or for 0 one that is free. */
    public static int require(int port, String flag) {
        if (port < 0 || port > 65_535) {
            throw LoadproofException.invalid(flag + " must be a port from 0 to 65535.");
        }
        try (ServerSocket socket = new ServerSocket()) {
            socket.setReuseAddress(true);
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return socket.getLocalPort();
        } catch (IOException e) {
            throw LoadproofException.unavailable(
                    "Port " + port + " is in use or not allowed. Stop what listens there, or pass " + flag + ".", e);
        }
    }
}
