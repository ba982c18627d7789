using System;
using System.Runtime.InteropServices;
using System.Text;

namespace Hantei
{
    /// <summary>The encrypted connection from a client or a host to hantei-server.</summary>
    public sealed unsafe class Connection
    {
        readonly Handle owner;
        readonly IntPtr connection;

        internal Connection(Handle owner, IntPtr connection)
        {
            this.owner = owner;
            this.connection = connection;
        }

        public ConnectionInfo Info
        {
            get
            {
                Library.Check(owner.After(Native.hantei_connection_describe(Pointer, out ConnectionInfo* info)));
                return *info;
            }
        }

        IntPtr Pointer => owner.Part(connection);

        /// <summary>Starts to connect. The owner's Update drives it, and its events report the result.</summary>
        /// <param name="timeoutMs">How long the server may be silent.</param>
        /// <param name="send">Null for the library's own socket. Otherwise give what arrives to Receive.</param>
        public void Open(ReadOnlySpan<byte> token, long nowNs, uint timeoutMs = 1500, DatagramHandler send = null)
        {
            Library.Check(Native.hantei_connection_def_init(out ConnectionDef def, (UIntPtr)sizeof(ConnectionDef)));
            def.timeoutMs = timeoutMs;
            def.send = send != null ? Callbacks.DatagramPointer : IntPtr.Zero;
            def.user = owner.User;
            fixed (byte* bytes = &MemoryMarshal.GetReference(token))
            {
                def.token = bytes;
                def.tokenSize = (UIntPtr)token.Length;
                Library.Check(Native.hantei_connection_open(Pointer, ref def, nowNs));
            }
            // Only now, since the connection before says goodbye through its own handler.
            owner.Callbacks.Datagram = send;
        }

        /// <summary>The same for a token in base64, as a backend or `hantei-server --dev` gives it, at Library.NowNs.</summary>
        public void Open(string token, uint timeoutMs = 1500) => Open(Encoding.UTF8.GetBytes(token), Library.NowNs, timeoutMs);

        public void Close() => Library.Check(owner.After(Native.hantei_connection_close(Pointer)));

        public void Receive(Address from, ReadOnlySpan<byte> datagram, long nowNs)
        {
            fixed (byte* bytes = &MemoryMarshal.GetReference(datagram))
            {
                Library.Check(owner.After(
                    Native.hantei_connection_receive(Pointer, ref from, bytes, (UIntPtr)datagram.Length, nowNs)));
            }
        }

        /// <summary>The same at Library.NowNs.</summary>
        public void Receive(Address from, ReadOnlySpan<byte> datagram) => Receive(from, datagram, Library.NowNs);
    }
}
