// Shapes, in metres, +Y up and right-handed. Every struct of the binding has the layout of its C namesake.

#pragma warning disable 649 // The library fills in the fields.

namespace Hantei
{
    public struct Vec3
    {
        public double X, Y, Z;

        public Vec3(double x, double y, double z) { X = x; Y = y; Z = z; }

        public static Vec3 operator +(Vec3 a, Vec3 b) => new Vec3(a.X + b.X, a.Y + b.Y, a.Z + b.Z);
        public static Vec3 operator -(Vec3 a, Vec3 b) => new Vec3(a.X - b.X, a.Y - b.Y, a.Z - b.Z);
        public override string ToString() => $"({X}, {Y}, {Z})";
    }

    public struct Quat
    {
        public double X, Y, Z, W;

        public Quat(double x, double y, double z, double w) { X = x; Y = y; Z = z; W = w; }
    }

    /// <summary>A sphere is a capsule whose ends coincide.</summary>
    public struct Capsule
    {
        public Vec3 A, B;
        public double Radius;

        public Capsule(Vec3 a, Vec3 b, double radius) { A = a; B = b; Radius = radius; }
    }

    public struct Box
    {
        public Vec3 Centre;
        public Quat Rotation;
        /// <summary>Whole lengths, along its own axes.</summary>
        public Vec3 Size;
    }

    /// <summary>A plane that is solid behind its normal.</summary>
    public struct HalfSpace
    {
        public Vec3 Point, Normal;

        public HalfSpace(Vec3 point, Vec3 normal) { Point = point; Normal = normal; }
    }

    public struct RaySegment
    {
        public Vec3 Origin, Direction;
        public double Length;

        public RaySegment(Vec3 origin, Vec3 direction, double length)
        {
            Origin = origin;
            Direction = direction;
            Length = length;
        }
    }

    public struct Contact
    {
        public Vec3 Point, Normal;
        /// <summary>The gap, negative for an overlap. For a ray, how far along it.</summary>
        public double Distance;
        byte hit;

        public bool Hit => hit != 0;
    }

    /// <summary>A CapsuleCollider's values under its transform, in Unity's own axes.</summary>
    public struct UnityCapsule
    {
        public Vec3 Centre;
        public uint Axis;
        public double Height, Radius;
        public Vec3 Position;
        public Quat Rotation;
        public Vec3 Scale;
    }

    /// <summary>Shape queries that need no game.</summary>
    public static class Geometry
    {
        public static Contact Between(Capsule capsule, Capsule other)
        {
            Library.Check(Native.hantei_capsule_to_capsule(ref capsule, ref other, out Contact contact));
            return contact;
        }

        public static Contact Between(Capsule capsule, HalfSpace plane)
        {
            Library.Check(Native.hantei_capsule_to_plane(ref capsule, ref plane, out Contact contact));
            return contact;
        }

        public static Contact Raycast(Capsule capsule, RaySegment ray)
        {
            Library.Check(Native.hantei_capsule_raycast(ref capsule, ref ray, out Contact contact));
            return contact;
        }

        /// <summary>The collider's shape, still in Unity's axes: Mirror its ends.</summary>
        public static Capsule FromUnity(UnityCapsule collider)
        {
            Library.Check(Native.hantei_capsule_from_unity(ref collider, out Capsule capsule));
            return capsule;
        }

        /// <summary>From Unity's left-handed axes to Hantei's, or back.</summary>
        public static Vec3 Mirror(Vec3 v) => new Vec3(-v.X, v.Y, v.Z);

        /// <summary>From Unity's left-handed axes to Hantei's, or back.</summary>
        public static Quat Mirror(Quat q) => new Quat(q.X, -q.Y, -q.Z, q.W);
    }
}
