package rigbay.api.mpi;

import java.nio.ByteBuffer;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;
import rigbay.api.RigbayException;

/**
 * The ranks of a job, and messages between them that no other communicator sees.
 *
 * <p>What is sent is the bytes between a buffer's position and its limit, which stay as they are. A
 * direct buffer is not copied. Messages from one rank arrive in order.
 *
 * <p>An interrupt ends any wait. So does closing the communicator, which the JVM's exit also does:
 * waits, those of a listener too, and later calls throw {@link IllegalStateException}. Either way
 * what was being sent is still sent, so leave its buffer alone. A rank outside the job is an {@link
 * IllegalArgumentException}.
 */
@ProviderType
public interface Communicator extends AutoCloseable {
  /** Stands for every rank as the sender in {@link #receive}. */
  int ANY = -1;

  /** Returns this process's rank, from 0. */
  int rank();

  /** Returns how many ranks there are. */
  int size();

  /**
   * Sends to one rank, and returns when the buffer may be used again. A large message waits for its
   * receiver.
   *
   * @throws RigbayException if that rank is known to have left
   */
  void send(int receiver, ByteBuffer data) throws InterruptedException;

  /**
   * Waits for the next message from a rank, or from {@link #ANY}.
   *
   * @throws RigbayException if that rank has left, or for {@code ANY} every other rank of several
   */
  Message receive(int sender) throws InterruptedException;

  /**
   * Like {@link #receive(int)}, but the message is a slice of {@code space}, from its position, if
   * that is a writable direct buffer with enough room.
   */
  Message receive(int sender, ByteBuffer space) throws InterruptedException;

  /**
   * Collects a message from every rank, each of which calls this, from one thread at a time. An
   * interrupt loses no part: the root calls again, and another rank's part is on its way.
   *
   * @return at the root the messages by rank, and elsewhere none
   * @throws RigbayException if a rank has left without its part
   */
  List<ByteBuffer> gather(int root, ByteBuffer data) throws InterruptedException;

  /**
   * Sends to the listener of every other rank, and returns when each has the message or has left. A
   * rank takes it in while it listens or waits in any call, and keeps it until it has a listener.
   */
  void broadcast(ByteBuffer data) throws InterruptedException;

  /**
   * Starts to listen. The caller closes the subscription; otherwise closing this does.
   *
   * @throws IllegalStateException if this communicator has a listener already
   */
  Subscription listen(BroadcastListener listener);

  /**
   * Leaves, without waiting for the other ranks. Messages that were not received are dropped. A
   * second call, or one after MPI has been finalized, does nothing.
   */
  @Override
  void close();
}
