package dev.loadproof.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** Stands between clients and a server of the test's own, on loopback, and fails as networks do. */
public final class FaultyProxy implements AutoCloseable {
    private final ServerSocket listener;
    private final int serverPort;
    private final Predicate<byte[]> isCall;
    private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
    private final AtomicInteger callsUntilCut = new AtomicInteger();
    private final Queue<StringBuilder> requests = new ConcurrentLinkedQueue<>();
    private volatile boolean isRecording;
    private volatile boolean isSilent;

    /** For a server that is called with each write of a client. */
    public FaultyProxy(int serverPort) {
        this(serverPort, bytes -> true);
    }

    public FaultyProxy(int serverPort, Predicate<byte[]> isCall) {
        this.serverPort = serverPort;
        this.isCall = isCall;
        try {
            listener = new ServerSocket(0, 100, InetAddress.getLoopbackAddress());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        inBackground(this::accept);
    }

    public int port() {
        return listener.getLocalPort();
    }

    /** While it is silent, connections are accepted and nothing passes. One that has lost bytes stays silent for good. */
    public void setSilent(boolean silent) {
        isSilent = silent;
    }

    /** The nth call from now reaches the server, and its connection is cut before the answer. With 0, none is. */
    public void cutAt(int call) {
        callsUntilCut.set(call);
    }

    /** Whether the call to cut is still to come. */
    public boolean isArmed() {
        return callsUntilCut.get() > 0;
    }

    public void record() {
        isRecording = true;
    }

    /** The recorded round trips in which the client sent this text. One begins with the first bytes after an answer. */
    public int roundTripsWith(String text) {
        return (int)
                requests.stream().filter(request -> request.indexOf(text) >= 0).count();
    }

    private void accept() {
        try {
            while (true) {
                connect(listener.accept());
            }
        } catch (IOException closed) {
            // The test is over.
        }
    }

    /** A server that is down costs this client its connection, and the next one tries again. */
    private void connect(Socket client) throws IOException {
        Socket server;
        try {
            server = new Socket(InetAddress.getLoopbackAddress(), serverPort);
        } catch (IOException down) {
            client.close();
            return;
        }
        sockets.addAll(List.of(client, server));
        AtomicBoolean isDead = new AtomicBoolean();
        AtomicReference<StringBuilder> unanswered = new AtomicReference<>();
        inBackground(() -> pass(client, server, true, isDead, unanswered));
        inBackground(() -> pass(server, client, false, isDead, unanswered));
    }

    private void pass(
            Socket from,
            Socket to,
            boolean isRequest,
            AtomicBoolean isDead,
            AtomicReference<StringBuilder> unanswered) {
        byte[] buffer = new byte[1 << 16];
        try (from;
                to) {
            to.setTcpNoDelay(true);
            for (int size; (size = from.getInputStream().read(buffer)) >= 0; ) {
                if (isSilent || isDead.get()) {
                    isDead.set(true);
                    continue;
                }
                boolean cuts = isRequest && isArmed() && isCall.test(buffer) && callsUntilCut.decrementAndGet() == 0;
                isDead.compareAndSet(false, cuts);
                StringBuilder request = unanswered.updateAndGet(
                        open -> !isRequest || !isRecording ? null : open == null ? new StringBuilder() : open);
                if (request != null
                        && request.append(new String(buffer, 0, size, ISO_8859_1))
                                        .length()
                                == size) {
                    requests.add(request);
                }
                to.getOutputStream().write(buffer, 0, size);
                if (cuts) {
                    return;
                }
            }
        } catch (IOException closed) {
            // The other direction has ended.
        } finally {
            sockets.remove(from);
        }
    }

    private static void inBackground(Runnable job) {
        Thread thread = new Thread(job, "faulty-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
