namespace Hantei
{
    /// <summary>Reads the two words in which a pose or a body has one bit for each part.</summary>
    static unsafe class PartMask
    {
        internal static bool Has(ulong* mask, uint part) =>
            part < Constants.FirstBox + Constants.MaxBoxes && (mask[part / 64] >> (int)(part % 64) & 1) != 0;
    }
}
