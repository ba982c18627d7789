using System;
using System.Runtime.ExceptionServices;
using System.Runtime.InteropServices;

namespace Hantei
{
    // Each span is valid only during the call. A handler must not call the client or host that called it.
    public delegate void PacketHandler(ReadOnlySpan<byte> packet);
    public delegate void PlayerPacketHandler(uint player, ReadOnlySpan<byte> packet);
    public delegate void DatagramHandler(Address to, ReadOnlySpan<byte> datagram);
    /// <summary>A recording is every chunk's head and then its body, in the order given.</summary>
    public delegate void RecordHandler(ReadOnlySpan<byte> head, ReadOnlySpan<byte> body);

    /// <summary>IL2CPP looks for an attribute of this name, in any namespace.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    sealed class MonoPInvokeCallbackAttribute : Attribute
    {
        public MonoPInvokeCallbackAttribute(Type type) { }
    }

    /// <summary>
    /// One handle's handlers. Native code calls only static methods, as ahead-of-time compilers require. An
    /// exception cannot cross native code, so it is kept, and thrown when the library's call has returned.
    /// </summary>
    sealed unsafe class Callbacks
    {
        internal Action<LogLevel, string> Log;
        internal PacketHandler Packet;
        internal PlayerPacketHandler PlayerPacket;
        internal DatagramHandler Datagram;
        internal RecordHandler Record;

        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void LogFn(IntPtr user, LogLevel level, IntPtr line);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void PacketFn(IntPtr user, byte* packet, UIntPtr size);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void PlayerPacketFn(IntPtr user, uint player, byte* packet, UIntPtr size);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void SendFn(IntPtr user, Address* to, byte* datagram, UIntPtr size);
        [UnmanagedFunctionPointer(CallingConvention.Cdecl)]
        delegate void RecordFn(IntPtr user, byte* head, UIntPtr headSize, byte* body, UIntPtr bodySize);

        // A function pointer lives as long as its delegate.
        static readonly LogFn log = OnLog;
        static readonly PacketFn packet = OnPacket;
        static readonly PlayerPacketFn playerPacket = OnPlayerPacket;
        static readonly SendFn send = OnDatagram;
        static readonly RecordFn record = OnRecord;

        [ThreadStatic] static Exception thrown;

        // Each is null when there is no handler.
        internal IntPtr LogPointer => PointerTo(log, Log);
        internal IntPtr PacketPointer => PointerTo(packet, Packet);
        internal IntPtr PlayerPacketPointer => PointerTo(playerPacket, PlayerPacket);
        internal IntPtr RecordPointer => PointerTo(record, Record);

        internal static IntPtr DatagramPointer => Marshal.GetFunctionPointerForDelegate(send);

        internal static void ThrowIfOneThrew()
        {
            Exception first = thrown;
            if (first == null) return;
            thrown = null;
            ExceptionDispatchInfo.Capture(first).Throw();
        }

        static IntPtr PointerTo<T>(T entry, Delegate handler) =>
            handler == null ? IntPtr.Zero : Marshal.GetFunctionPointerForDelegate(entry);

        static Callbacks Of(IntPtr user) => (Callbacks)GCHandle.FromIntPtr(user).Target;
        static ReadOnlySpan<byte> Bytes(byte* data, UIntPtr size) => new ReadOnlySpan<byte>(data, (int)size);
        static void Keep(Exception exception) => thrown = thrown ?? exception;

        [MonoPInvokeCallback(typeof(LogFn))]
        static void OnLog(IntPtr user, LogLevel level, IntPtr line)
        {
            try { Of(user).Log(level, Library.Text(line)); }
            catch (Exception exception) { Keep(exception); }
        }

        [MonoPInvokeCallback(typeof(PacketFn))]
        static void OnPacket(IntPtr user, byte* data, UIntPtr size)
        {
            try { Of(user).Packet(Bytes(data, size)); }
            catch (Exception exception) { Keep(exception); }
        }

        [MonoPInvokeCallback(typeof(PlayerPacketFn))]
        static void OnPlayerPacket(IntPtr user, uint player, byte* data, UIntPtr size)
        {
            try { Of(user).PlayerPacket(player, Bytes(data, size)); }
            catch (Exception exception) { Keep(exception); }
        }

        [MonoPInvokeCallback(typeof(SendFn))]
        static void OnDatagram(IntPtr user, Address* to, byte* data, UIntPtr size)
        {
            try { Of(user).Datagram?.Invoke(*to, Bytes(data, size)); }
            catch (Exception exception) { Keep(exception); }
        }

        [MonoPInvokeCallback(typeof(RecordFn))]
        static void OnRecord(IntPtr user, byte* head, UIntPtr headSize, byte* body, UIntPtr bodySize)
        {
            try { Of(user).Record(Bytes(head, headSize), Bytes(body, bodySize)); }
            catch (Exception exception) { Keep(exception); }
        }
    }
}
