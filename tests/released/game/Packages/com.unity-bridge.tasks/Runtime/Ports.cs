using Behaviours;
using Behaviours.Graph.Runtime;
using Behaviours.Runtime;

namespace UnityBridge.Tasks
{
    /// <summary>Values can be compared with, and assigned to, others of their family.</summary>
    enum Family { None, Number, Bool, Text }

    /// <summary>How the tasks use their ports. This is no base class, as the Graph Window would list one.</summary>
    static class Ports
    {
        /// <summary>Passes over an unlinked output, where the package would warn.</summary>
        public static void Fire(RuntimeTaskData data, string output)
        {
            if (data.runtimeOutputs.ContainsKey(output))
                data.sync(output);
        }

        /// <summary>False for anything but a Bool.</summary>
        public static bool Truth(RuntimeValueData cell)
        {
            return FamilyOf(cell) == Family.Bool && cell.bValue;
        }

        /// <summary>0 for anything but an Integer or a Float. A double holds either exactly.</summary>
        public static double Number(RuntimeValueData cell)
        {
            if (FamilyOf(cell) != Family.Number)
                return 0;
            return cell.type == ValueType.Integer ? (double)cell.iValue : (double)cell.fValue;
        }

        public static Family FamilyOf(RuntimeValueData cell)
        {
            switch (cell != null ? cell.type : ValueType.None)
            {
                case ValueType.Integer:
                case ValueType.Float: return Family.Number;
                case ValueType.Bool: return Family.Bool;
                case ValueType.String:
                case ValueType.Other: return Family.Text;
                default: return Family.None;
            }
        }
    }
}
