package rigbay.mpi;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import rigbay.api.RigbayException;
import rigbay.api.mpi.BroadcastListener;
import rigbay.api.mpi.Communicator;
import rigbay.api.mpi.Message;
import rigbay.api.mpi.Subscription;

/** A host's communicator. It holds nothing native, so being collected does nothing. */
final class HostCommunicator implements Communicator {
  private final MessageSorter exchange;
  private final NativeCommunicator wire;
  private final Mailbox mailbox;

  /** The parts, by rank, of a gathering that an interrupt may yet cut short. */
  private final Map<Integer, ByteBuffer> gathered = new ConcurrentSkipListMap<>();

  private volatile boolean closing;

  HostCommunicator(MessageSorter exchange, Mailbox mailbox) {
    this.exchange = exchange;
    this.wire = exchange.wire;
    this.mailbox = mailbox;
  }

  @Override
  public int rank() {
    requireOpen();
    return wire.rank;
  }

  @Override
  public int size() {
    requireOpen();
    return wire.size;
  }

  @Override
  public void send(int receiver, ByteBuffer data) throws InterruptedException {
    send(Mailbox.DIRECT, receiver, data);
  }

  @Override
  public Message receive(int sender) throws InterruptedException {
    return receive(Mailbox.DIRECT, sender, null);
  }

  @Override
  public Message receive(int sender, ByteBuffer space) throws InterruptedException {
    return receive(Mailbox.DIRECT, sender, space.isDirect() && !space.isReadOnly() ? space : null);
  }

  @Override
  public List<ByteBuffer> gather(int root, ByteBuffer data) throws InterruptedException {
    if (root != rank()) {
      send(Mailbox.GATHER, root, data);
      return List.of();
    }
    for (int rank = 0; rank < wire.size; rank++) {
      if (rank != root && !gathered.containsKey(rank)) {
        gathered.put(rank, receive(Mailbox.GATHER, rank, null).data());
      }
    }
    gathered.put(root, copy(data));
    List<ByteBuffer> parts = List.copyOf(gathered.values());
    gathered.clear();
    return parts;
  }

  @Override
  public void broadcast(ByteBuffer data) throws InterruptedException {
    requireOpen();
    ByteBuffer bytes = direct(data);
    List<Transfer> transfers = new ArrayList<>();
    synchronized (MpiFunctions.LOCK) {
      requireOpen();
      for (int rank = 0; rank < wire.size; rank++) {
        if (rank != wire.rank && !mailbox.left.get(rank)) {
          // Confirmed, so that a listener which is closed after this returns has the message.
          transfers.add(wire.send(rank, mailbox.tag(Mailbox.BROADCAST), bytes, true));
        }
      }
    }
    for (Transfer transfer : transfers) {
      awaitSent(transfer);
    }
  }

  @Override
  public Subscription listen(BroadcastListener listener) {
    requireOpen();
    synchronized (MpiFunctions.LOCK) {
      requireOpen();
      ListenerThread earlier = mailbox.listening;
      if (earlier != null && !earlier.isOver()) {
        throw new IllegalStateException("this communicator has a listener; close that one first");
      }
      ListenerThread started = ListenerThread.start(exchange, mailbox, listener);
      mailbox.listening = started;
      return started;
    }
  }

  @Override
  public void close() {
    if (mailbox.closed) {
      return;
    }
    // The listener is waited for, and may itself be waiting in here.
    closing = true;
    ListenerThread last = mailbox.listening;
    if (last != null) {
      last.close();
    }
    synchronized (MpiFunctions.LOCK) {
      exchange.close(mailbox);
    }
  }

  private void send(int kind, int receiver, ByteBuffer data) throws InterruptedException {
    requireRank(receiver);
    ByteBuffer bytes = direct(data);
    Transfer transfer;
    synchronized (MpiFunctions.LOCK) {
      requireOpen();
      requirePresent(receiver);
      transfer = wire.send(receiver, mailbox.tag(kind), bytes, false);
    }
    awaitSent(transfer);
  }

  private void awaitSent(Transfer transfer) throws InterruptedException {
    await(
        transfer.data.remaining(),
        () -> transfer.done || mailbox.left.get(transfer.peer) ? transfer : null);
  }

  private Message receive(int kind, int sender, @Nullable ByteBuffer space)
      throws InterruptedException {
    requireRank(sender == ANY ? 0 : sender);
    Transfer transfer = await(0, () -> begin(kind, sender, space));
    // The message is out of the mailbox, and would be lost if an interrupt ended this wait.
    boolean interrupted = false;
    try {
      while (true) {
        try {
          await(transfer.data.remaining(), () -> transfer.done ? transfer : null);
          return new Message(transfer.peer, transfer.data);
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private @Nullable Transfer begin(int kind, int sender, @Nullable ByteBuffer space) {
    Envelope envelope = mailbox.take(kind, sender);
    if (envelope == null) {
      requirePresent(sender);
      return null;
    }
    return space != null && space.remaining() >= envelope.length()
        ? wire.receive(envelope, space.slice(space.position(), envelope.length()))
        : wire.receive(envelope);
  }

  /** Polls until {@code attempt}, which runs under the lock, has a result. */
  private <T> T await(int bytes, Supplier<@Nullable T> attempt) throws InterruptedException {
    for (var pause = new PollBackoff(bytes); ; pause.take()) {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      synchronized (MpiFunctions.LOCK) {
        requireOpen();
        exchange.poll();
        T result = attempt.get();
        if (result != null) {
          return result;
        } else if (closing) {
          throw closed();
        }
      }
    }
  }

  private void requireOpen() {
    if (mailbox.closed) {
      throw closed();
    }
  }

  private static IllegalStateException closed() {
    return new IllegalStateException("this communicator is closed");
  }

  private void requireRank(int rank) {
    if (rank < 0 || rank >= size()) {
      throw new IllegalArgumentException(
          "there is no rank " + rank + "; the ranks are 0 to " + (wire.size - 1));
    }
  }

  private void requirePresent(int rank) {
    if (rank != ANY && mailbox.left.get(rank)) {
      throw new RigbayException("rank " + rank + " has left");
    } else if (rank == ANY && wire.size > 1 && mailbox.left.cardinality() == wire.size - 1) {
      throw new RigbayException("every other rank has left");
    }
  }

  private static ByteBuffer direct(ByteBuffer data) {
    return data.isDirect() ? data.slice() : copy(data);
  }

  private static ByteBuffer copy(ByteBuffer data) {
    return ByteBuffer.allocateDirect(data.remaining()).put(data.slice()).flip();
  }
}
